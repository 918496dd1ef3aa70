import { useState } from "react";
import type { Json } from "../../../../src/core/json.ts";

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
  const current = JSON.stringify(value);
  const setTyped = (typed: Typed): void => {
    const written = write(typed);
    const gave = JSON.stringify(written);
    setHeld({ typed, gave });
    if (gave !== current) onChange(written);
  };
  return [held && held.gave === current ? held.typed : read(value), setTyped];
}
