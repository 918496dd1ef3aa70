import type { ReactNode } from "react";
import { TextLink } from "../ui/link.tsx";

export function SubjectLink({ subject }: { subject: string }): ReactNode {
  return (
    <TextLink to="/subjects" search={{ subject }}>
      {subject}
    </TextLink>
  );
}
