import type { ReactNode } from "react";

export function AutomationRunsPage({ name }: { name: string }): ReactNode {
  return name;
}
