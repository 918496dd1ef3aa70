import { Stack } from "@mantine/core";
import {
  type Icon,
  IconBuilding,
  IconHistory,
  IconKey,
  IconLock,
  IconMailOff,
  IconPlugConnected,
  IconUserCircle,
  IconUsers,
  IconVariable,
  IconWebhook,
} from "@tabler/icons-react";
import { Link, type LinkProps, Outlet } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { Page } from "../ui/page.tsx";
import classes from "./settings-layout.module.css";

const SECTIONS: { to: LinkProps["to"]; label: string; icon: Icon }[] = [
  { to: "/settings", label: "Workspace", icon: IconBuilding },
  { to: "/settings/members", label: "Members", icon: IconUsers },
  { to: "/settings/keys", label: "API keys", icon: IconKey },
  { to: "/settings/connections", label: "Connections", icon: IconPlugConnected },
  { to: "/settings/secrets", label: "Secrets", icon: IconLock },
  { to: "/settings/variables", label: "Variables", icon: IconVariable },
  { to: "/settings/topics", label: "Topics", icon: IconMailOff },
  { to: "/settings/sources", label: "Webhook sources", icon: IconWebhook },
  { to: "/settings/audit", label: "Audit log", icon: IconHistory },
  { to: "/settings/account", label: "Your account", icon: IconUserCircle },
];

export function SettingsLayout(): ReactNode {
  return (
    <Page>
      <div className={classes.layout}>
        <nav aria-label="Settings" className={classes.sections}>
          {SECTIONS.map(({ to, label, icon: Picture }) => (
            <Link key={to} to={to} activeOptions={{ exact: to === "/settings" }}>
              <Picture size={17} />
              {label}
            </Link>
          ))}
        </nav>
        <Stack>
          <Outlet />
        </Stack>
      </div>
    </Page>
  );
}
