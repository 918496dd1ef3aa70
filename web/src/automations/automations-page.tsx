import type { ReactNode } from "react";

export function AutomationsPage(): ReactNode {
  return null;
}
