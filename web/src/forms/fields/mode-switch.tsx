import { SegmentedControl } from "@mantine/core";
import { type ReactNode, useRef } from "react";
import type { Json } from "../../../../src/core/json.ts";
import { useScope } from "./form.tsx";

type Changes = Record<string, Json | undefined>;

interface Props<Mode extends string> {
  label: string;
  /** Each mode's label, and its fields with the values that they start with. */
  modes: Record<Mode, { label: string; blank: Changes }>;
  value: Mode;
  onChange?(mode: Mode): void;
}

/** Chooses between sets of fields that exclude each other. Coming back to a mode brings its values back. */
export function ModeSwitch<Mode extends string>({ label, modes, value, onChange }: Props<Mode>): ReactNode {
  const { fields, update, readOnly } = useScope();
  const left = useRef<Partial<Record<Mode, Changes>>>({});
  const all = Object.keys(modes) as Mode[];
  const switchTo = (mode: Mode): void => {
    left.current[value] = Object.fromEntries(Object.keys(modes[value].blank).map((name) => [name, fields[name]]));
    const cleared = all.flatMap((each) => Object.keys(modes[each].blank)).map((name) => [name, undefined]);
    update({ ...Object.fromEntries(cleared), ...(left.current[mode] ?? modes[mode].blank) });
    onChange?.(mode);
  };
  return (
    <SegmentedControl
      aria-label={label}
      fullWidth
      size="xs"
      data={all.map((mode) => ({ value: mode as string, label: modes[mode].label }))}
      value={value as string}
      onChange={(mode) => switchTo(mode as Mode)}
      readOnly={readOnly}
    />
  );
}
