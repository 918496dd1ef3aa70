import { useState } from "react";
import type { Json } from "../../../../src/core/json.ts";
import { stringifyJson } from "../../../../src/core/json-text.ts";
import { refusalOf } from "../written.ts";
import type { Field } from "./form.tsx";
import { usePending } from "./pending.ts";

/**
 * Keeps what was typed, which may say more than the value that it gave (a unit without an amount, a row without a
 * name). Once the value changes by other means, such as undo, it is read afresh.
 */
export function useTyped<Typed>(
  value: Json | undefined,
  onChange: (value: Json | undefined) => void,
  read: (value: Json | undefined) => Typed,
  write: (typed: Typed) => Json | undefined,
): [Typed, (typed: Typed) => void] {
  const [held, setHeld] = useState<{ typed: Typed; gave: string | undefined }>();
  const current = stringifyJson(value);
  const setTyped = (typed: Typed): void => {
    const written = write(typed);
    const gave = stringifyJson(written);
    setHeld({ typed, gave });
    if (gave !== current) onChange(written);
  };
  return [held && held.gave === current ? held.typed : read(value), setTyped];
}

/** The same for a field where `write` can refuse with `InvalidValue`. What it refuses is pending, for the reason given. */
export function useTypedField<Typed>(
  field: Field,
  read: (value: Json | undefined) => Typed,
  write: (typed: Typed) => Json | undefined,
): [Typed, (typed: Typed) => void, refusal: string | undefined] {
  const pending = usePending<Typed>(field.path);
  const [written, setWritten] = useTyped(field.value, field.set, read, write);
  const setTyped = (typed: Typed): void => {
    const refusal = refusalOf(() => write(typed));
    if (refusal === undefined) {
      pending.release();
      setWritten(typed);
    } else pending.hold(typed, refusal);
  };
  return [pending.typed ?? written, setTyped, pending.message];
}
