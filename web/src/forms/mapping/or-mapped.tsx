import { Button, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useScope } from "../fields/form.tsx";
import type { Labelled } from "../fields/frame.tsx";
import { isMapped } from "../written.ts";
import { TemplateField } from "./template-field.tsx";

interface Props extends Labelled {
  keepsEmpty?: boolean;
  /** The control for a fixed length. */
  children: ReactNode;
}

/** A length of time that is either fixed or taken from a field. */
export function OrMapped({ children, ...shown }: Props): ReactNode {
  const { fields, update, readOnly } = useScope();
  const [prefersMapped, setPrefersMapped] = useState(false);
  const showsMapped = prefersMapped || isMapped(fields[shown.name]);
  const toggle = (): void => {
    if (isMapped(fields[shown.name])) update({ [shown.name]: shown.keepsEmpty ? "" : undefined });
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
          {showsMapped ? "Use a fixed" : "Use a field as the"} {shown.label.toLowerCase()}
        </Button>
      )}
    </Stack>
  );
}
