import { Button, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useScope } from "../fields/form.tsx";
import type { Labelled } from "../fields/frame.tsx";
import { isMapped } from "../written.ts";
import { TemplateField } from "./template-field.tsx";

interface Props extends Labelled {
  keepsEmpty?: boolean;
  /** For the button. Default: the label. */
  what?: string;
  /** The control for a fixed value. */
  children: ReactNode;
}

/** A value that is either fixed or taken from a field. */
export function OrMapped({ children, what, ...shown }: Props): ReactNode {
  const { fields, update, readOnly } = useScope();
  const [prefersMapped, setPrefersMapped] = useState(false);
  const showsMapped = prefersMapped || isMapped(fields[shown.name]);
  const toggle = (): void => {
    // A list cannot be shown as a mapping.
    if (isMapped(fields[shown.name]) || Array.isArray(fields[shown.name]))
      update({ [shown.name]: shown.keepsEmpty ? "" : undefined });
    setPrefersMapped(!showsMapped);
  };
  return (
    <Stack gap={4}>
      {showsMapped ? (
        <div onFocusCapture={() => setPrefersMapped(true)}>
          <TemplateField description='A field that holds a length, such as "2h" or "3 days".' {...shown} single />
        </div>
      ) : (
        children
      )}
      {!readOnly && (
        <Button size="compact-xs" variant="subtle" ml="auto" onClick={toggle}>
          {showsMapped ? "Use a fixed" : "Use a field as the"} {what ?? shown.label.toLowerCase()}
        </Button>
      )}
    </Stack>
  );
}
