import { TextInput, type TextInputProps } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";

const TYPING_PAUSE_MS = 200;

interface FilterInputProps extends Omit<TextInputProps, "value" | "onChange"> {
  value: string | undefined;
  onChange: (value: string) => void;
}

/** For a filter kept in the address: it reports when typing pauses, and follows the address unless it is typed in. */
export function FilterInput({ value = "", onChange, ...input }: FilterInputProps): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const [reported, setReported] = useState<string | null>(null);
  const report = useDebouncedCallback((text: string) => {
    setReported(text);
    onChange(text);
  }, TYPING_PAUSE_MS);
  function followAddress(): void {
    setTyped(null);
    setReported(null);
  }
  if (typed === value && reported === value) followAddress();
  return (
    <TextInput
      type="search"
      leftSection={<IconSearch size={15} />}
      value={typed ?? value}
      onChange={({ currentTarget }) => {
        setTyped(currentTarget.value);
        report(currentTarget.value);
      }}
      // The address may have taken the text in another form, such as a time that the clocks skip.
      onBlur={() => typed === reported && followAddress()}
      {...input}
    />
  );
}
