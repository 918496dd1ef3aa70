import { TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { parseCron } from "../../../../src/core/schedule/cron.ts";
import { useField } from "../fields/form.tsx";
import { errorOf, Frame } from "../fields/frame.tsx";
import { SearchMultiSelect } from "../fields/search-select.tsx";
import { asText, attempt } from "../written.ts";
import { CRON_PARTS, withChoices } from "./cron-parts.ts";

interface Props {
  asExpression: boolean;
  onType(): void;
}

/** A custom schedule as choices, or as cron. Only the text can show an expression that is not valid. */
export function CronField({ asExpression, onType }: Props): ReactNode {
  const field = useField("cron");
  const expression = asText(field.value);
  const cron = attempt(() => parseCron(field.value));
  const error = errorOf(field, 'Write five fields, as in "0 9 * * 1-5".');
  if (asExpression || cron === undefined) {
    return (
      <Frame field={field}>
        <TextInput
          label="Cron expression"
          description="Minute, hour, day of the month, month and weekday. A * stands for every one."
          placeholder="*/15 9-17 * * 1-5"
          spellCheck={false}
          autoComplete="off"
          styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
          value={expression}
          onChange={({ target }) => {
            onType();
            field.set(target.value);
          }}
          error={error}
          readOnly={field.readOnly}
        />
      </Frame>
    );
  }
  return (
    <Frame field={field}>
      {CRON_PARTS.map((part, index) => (
        <SearchMultiSelect
          path={field.path}
          key={part.label}
          label={part.label}
          placeholder={part.chosenIn(cron).length === 0 ? part.every : undefined}
          clearable
          clearButtonProps={{ "aria-label": `Clear ${part.label.toLowerCase()}` }}
          choices={part.options}
          value={part.chosenIn(cron)}
          onChange={(chosen) => field.set(withChoices(expression, part, chosen))}
          error={index === 2 && error}
          readOnly={field.readOnly}
        />
      ))}
    </Frame>
  );
}
