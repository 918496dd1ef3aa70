import type { ReactNode } from "react";

export function MetricsPage({ name }: { name: string }): ReactNode {
  return name;
}
