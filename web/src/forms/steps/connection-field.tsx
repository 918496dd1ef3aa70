import type { ReactNode } from "react";
import { useScope } from "../fields/form.tsx";
import { NameField } from "../fields/plain-fields.tsx";
import { useConnectionNames } from "../workspace-names.ts";

export function ConnectionField({ stepType, what }: { stepType: string; what: string }): ReactNode {
  const known = useConnectionNames(stepType);
  const { connection } = useScope().fields;
  const description =
    known?.length === 0 && connection === undefined
      ? `There is no ${what} yet. An admin adds one in the settings.`
      : `The ${what} that sends it.`;
  return <NameField name="connection" label="Connection" description={description} known={known ?? []} />;
}
