import type { ReactNode } from "react";

export function VersionsPage({ name }: { name: string }): ReactNode {
  return name;
}
