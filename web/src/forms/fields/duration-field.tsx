import { Group, NativeSelect, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import type { Json } from "../../../../src/core/json.ts";
import { parseDuration } from "../../../../src/core/time/duration.ts";
import { DAY, HOUR, MINUTE, SECOND, WEEK } from "../../../../src/core/time/units.ts";
import { asText, attempt } from "../written.ts";
import { useField } from "./form.tsx";
import { errorOf, Frame, type Labelled } from "./frame.tsx";
import { useTyped } from "./use-typed.ts";

const UNITS = [
  { value: "ms", label: "milliseconds", ms: 1 },
  { value: "s", label: "seconds", ms: SECOND },
  { value: "m", label: "minutes", ms: MINUTE },
  { value: "h", label: "hours", ms: HOUR },
  { value: "d", label: "days", ms: DAY },
  { value: "w", label: "weeks", ms: WEEK },
];

interface Length {
  amount: string;
  unit: string;
}

function readLength(value: Json | undefined, usualUnit: string): Length {
  const [, amount, unit] = /^([\d.]+)(ms|[smhdw])$/.exec(asText(value)) ?? [];
  if (amount && unit) return { amount, unit };
  const ms = attempt(() => parseDuration(value));
  const largest = ms ? UNITS.findLast((each) => ms % each.ms === 0) : undefined;
  return ms && largest
    ? { amount: String(ms / largest.ms), unit: largest.value }
    : { amount: asText(value), unit: usualUnit };
}

/** An amount that has its own units, such as "1h30m", is taken as it is. */
function writeLength({ amount, unit }: Length): string | undefined {
  const text = amount.trim();
  if (text === "") return undefined;
  return /[a-z]/i.test(text) ? text : text.replace(/\.$/, "") + unit;
}

interface InputProps extends Omit<Labelled, "name"> {
  /** What holds while it is empty, as in "30d". A unit alone only chooses the unit. */
  usual?: string;
  placeholder?: string;
  value: Json | undefined;
  onChange(value: Json | undefined): void;
  error?: string | undefined;
  readOnly?: boolean;
  /** Stands after the unit. */
  children?: ReactNode;
}

export function DurationInput({
  usual = "h",
  placeholder,
  value,
  onChange,
  children,
  ...shown
}: InputProps): ReactNode {
  const usualUnit = usual.replace(/^\d+/, "");
  const [length, setLength] = useTyped(value, onChange, (written) => readLength(written, usualUnit), writeLength);
  return (
    <TextInput
      {...shown}
      inputMode="decimal"
      placeholder={length.unit === usualUnit ? (placeholder ?? usual.replace(/\D+$/, "")) : placeholder}
      value={length.amount}
      onChange={({ target }) => setLength({ ...length, amount: target.value })}
      styles={{ wrapper: { flex: 1, minWidth: 56, marginBlock: 0 } }}
      inputContainer={(input) => (
        <Group gap="xs" wrap="nowrap" mt={shown.description ? 5 : 0} mb={shown.error ? 5 : 0}>
          {input}
          <NativeSelect
            aria-label={`Unit of “${shown.label}”`}
            flex="none"
            data={UNITS.map(({ value, label }) => ({ value, label }))}
            value={length.unit}
            onChange={({ target }) => setLength({ ...length, unit: target.value })}
            disabled={shown.readOnly}
          />
          {children}
        </Group>
      )}
    />
  );
}

interface FieldProps extends Labelled, Pick<InputProps, "usual" | "placeholder"> {
  /** The field stays when it is emptied, because its presence chooses a mode. */
  keepsEmpty?: boolean;
}

export function DurationField({ name, keepsEmpty, ...shown }: FieldProps): ReactNode {
  const field = useField(name);
  return (
    <Frame field={field}>
      <DurationInput
        {...shown}
        value={field.value === "" ? undefined : field.value}
        onChange={(value) => field.set(value ?? (keepsEmpty ? "" : undefined))}
        error={errorOf(field)}
        readOnly={field.readOnly}
      />
    </Frame>
  );
}
