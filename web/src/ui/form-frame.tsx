import { Alert, Button, Group, Stack } from "@mantine/core";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { PendingContext, type PendingInput, type PendingInputs } from "../forms/fields/pending.ts";
import { ignoreSecondClick } from "./single-click.ts";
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

/** It sends nothing while a field shows what the form's values lack: half a date, or a search with no choice. */
export function FormFrame({ form, submitLabel, color, onCancel, isWide, children }: FormFrameProps): ReactNode {
  const [all, setAll] = useState<PendingInput[]>([]);
  const pending: PendingInputs = {
    all,
    set: (path, input) => setAll((before) => before.filter((each) => each.path !== path).concat(input ?? [])),
  };
  const submit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const halfTyped = [...event.currentTarget.querySelectorAll("input")].find(({ validity }) => validity.badInput);
    if (halfTyped) halfTyped.reportValidity();
    else if (all.length === 0) form.submit(event);
  };
  return (
    <form onSubmit={submit} noValidate>
      <Stack>
        <PendingContext value={pending}>{children}</PendingContext>
        {form.failure && (
          <Alert color="red" py="xs">
            {form.failure}
          </Alert>
        )}
        <Group justify={onCancel ? "flex-end" : "flex-start"} gap="xs" mt={4} onClickCapture={ignoreSecondClick}>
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
