import type { ReactNode } from "react";
import { TextLink } from "../ui/link.tsx";

const TELLING_CHARACTERS = 6;

/** The end of an id is the part that differs between runs of the same moment. */
export function shortRunId(id: string): string {
  return id.slice(-TELLING_CHARACTERS);
}

/** For use in a sentence. */
export function RunLink({ id }: { id: string }): ReactNode {
  return (
    <TextLink to="/runs/$id" params={{ id }} underline="always" title={id}>
      run {shortRunId(id)}
    </TextLink>
  );
}
