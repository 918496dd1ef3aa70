import type { ReactNode } from "react";

export function EditorPage({ name }: { name: string }): ReactNode {
  return name;
}
