import type { ReactNode } from "react";
import classes from "./link-tabs.module.css";

/** Shows the router's links as tabs. */
export function LinkTabs({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <nav aria-label={label} className={classes.tabs}>
      {children}
    </nav>
  );
}
