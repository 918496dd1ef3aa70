import type { ReactNode } from "react";

export function WorkspacePage(): ReactNode {
  return null;
}
