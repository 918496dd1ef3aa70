import { Alert } from "@mantine/core";
import { useLocation } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { quote, suggest } from "../../../src/core/wording.ts";

interface UnknownChoiceProps {
  /** The parameter of the page's address. */
  name: string;
  value: string | undefined;
  choices: readonly string[];
}

/** For a page that goes on without a value of its address. It shows nothing if the value is known. */
export function UnknownChoice({ name, value, choices }: UnknownChoiceProps): ReactNode {
  if (value === undefined || choices.includes(value)) return null;
  return (
    <Alert color="yellow" py="xs" style={{ overflowWrap: "anywhere" }}>
      The address asks for the {name} {quote(value)}, which does not exist and is left out. {suggest(value, choices)}
    </Alert>
  );
}

/** The first parameter of the page's address that is none of `names`. */
export function useUnknownFilter(names: readonly string[]): string | undefined {
  return useLocation({ select: ({ search }) => Object.keys(search).find((name) => !names.includes(name)) });
}
