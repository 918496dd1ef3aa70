import type { ReactNode } from "react";
import { TextLink } from "../ui/link.tsx";

/** For use in a sentence. */
export function EventLink({ id, children }: { id: string; children: ReactNode }): ReactNode {
  return (
    <TextLink to="/events/$id" params={{ id }} underline="always" title={id}>
      {children}
    </TextLink>
  );
}
