import type { ReactNode } from "react";

export function ForecastPage({ name }: { name: string }): ReactNode {
  return name;
}
