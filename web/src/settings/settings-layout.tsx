import type { ReactNode } from "react";

export function SettingsLayout(): ReactNode {
  return null;
}
