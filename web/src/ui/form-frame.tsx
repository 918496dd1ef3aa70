import { Alert, Button, Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import type { Form } from "./use-form.ts";

interface FormFrameProps {
  form: Pick<Form<string>, "submit" | "isPending" | "failure">;
  submitLabel: string;
  color?: string;
  /** Given in a dialog. */
  onCancel?: () => void;
  /** The button fills the form's width. */
  isWide?: boolean;
  children: ReactNode;
}

export function FormFrame({ form, submitLabel, color, onCancel, isWide, children }: FormFrameProps): ReactNode {
  return (
    <form onSubmit={form.submit} noValidate>
      <Stack>
        {children}
        {form.failure && (
          <Alert color="red" py="xs">
            {form.failure}
          </Alert>
        )}
        <Group justify={onCancel ? "flex-end" : "flex-start"} gap="xs" mt={4}>
          {onCancel && (
            <Button variant="default" onClick={onCancel}>
              Go back
            </Button>
          )}
          <Button type="submit" color={color} loading={form.isPending} fullWidth={isWide}>
            {submitLabel}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
