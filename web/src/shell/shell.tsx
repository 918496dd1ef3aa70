import {
  type Icon,
  IconBolt,
  IconBroadcast,
  IconCalendar,
  IconListDetails,
  IconSettings,
  IconTimeline,
  IconUserSearch,
} from "@tabler/icons-react";
import { Link, type LinkProps, Outlet } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { SessionGate } from "../session/session-gate.tsx";
import { AccountMenu } from "./account-menu.tsx";
import { ConnectionNotice } from "./connection-notice.tsx";
import classes from "./shell.module.css";
import { ThemeSwitch } from "./theme-switch.tsx";
import { WorkspaceMenu } from "./workspace-menu.tsx";

const SECTIONS: { to: LinkProps["to"]; label: string; icon: Icon }[] = [
  { to: "/automations", label: "Automations", icon: IconBolt },
  { to: "/runs", label: "Runs", icon: IconListDetails },
  { to: "/upcoming", label: "Upcoming", icon: IconTimeline },
  { to: "/events", label: "Events", icon: IconBroadcast },
  { to: "/subjects", label: "Subjects", icon: IconUserSearch },
  { to: "/calendars", label: "Calendars", icon: IconCalendar },
  { to: "/settings", label: "Settings", icon: IconSettings },
];

/** The frame of every page that needs a sign-in. */
export function Shell(): ReactNode {
  return (
    <SessionGate>
      <div className={classes.shell}>
        <header className={classes.bar}>
          <div className={classes.brand}>
            <img src="/favicon.svg" alt="" width={26} height={26} />
            Belfry
          </div>
          <nav aria-label="Main" className={classes.sections}>
            {SECTIONS.map(({ to, label, icon: Picture }) => (
              <Link key={to} to={to} className={classes.item}>
                <Picture size={16} />
                {label}
              </Link>
            ))}
          </nav>
          <div className={classes.menus}>
            <WorkspaceMenu />
            <ThemeSwitch />
            <AccountMenu />
          </div>
        </header>
        <ConnectionNotice />
        <main className={classes.main}>
          <Outlet />
        </main>
      </div>
    </SessionGate>
  );
}
