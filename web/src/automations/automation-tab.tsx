import { type AsyncRouteComponent, type RouteComponent, useParams } from "@tanstack/react-router";
import type { ReactNode } from "react";

/** Gives a page the name of the automation in the address. */
export function automationTab(Page: AsyncRouteComponent<{ name: string }>): RouteComponent {
  function Tab(): ReactNode {
    const { name } = useParams({ from: "/shell/automations/$name" });
    return <Page name={name} />;
  }
  return Object.assign(Tab, { preload: Page.preload });
}
