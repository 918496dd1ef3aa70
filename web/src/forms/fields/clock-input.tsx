import { TextInput, type TextInputProps } from "@mantine/core";
import { type ReactNode, type SyntheticEvent, useEffect, useRef } from "react";
import { usePending } from "./pending.ts";

const UNFINISHED = {
  time: "This is not a whole time of day. Finish it, or clear it.",
  "datetime-local": "This is not a whole date and time that exists. Finish it, or clear it.",
};

interface Props extends Pick<TextInputProps, "label" | "description" | "error" | "readOnly"> {
  path: string;
  type: keyof typeof UNFINISHED;
  value: string;
  onChange(text: string): void;
}

/** A browser gives a half-typed time as empty, and tells of no change while it stays so. */
export function ClockInput({ path, type, value, onChange, error, ...shown }: Props): ReactNode {
  const pending = usePending<string>(path);
  const ref = useRef<HTMLInputElement>(null);
  const isHeld = pending.typed !== undefined;
  // React sees no change from half a time to none, so a discarded one would stay on show.
  useEffect(() => {
    if (!isHeld && ref.current?.validity.badInput) ref.current.value = "";
  }, [isHeld]);
  const take = ({ currentTarget: input }: SyntheticEvent<HTMLInputElement>): void => {
    if (input.validity.badInput) pending.hold("", UNFINISHED[type]);
    else {
      pending.release();
      if (input.value !== value) onChange(input.value);
    }
  };
  // Once the form was left, the unfinished text is gone and only the problem is left. A Tab into it clears nothing.
  const isErasing = (key: string): boolean => key === "Backspace" || key === "Delete";
  return (
    <TextInput
      {...shown}
      ref={ref}
      type={type}
      max={type === "time" ? undefined : "9999-12-31T23:59"}
      value={pending.typed ?? value}
      onChange={take}
      onKeyUp={(event) => (event.currentTarget.validity.badInput || isErasing(event.key)) && take(event)}
      error={pending.message ?? error}
    />
  );
}
