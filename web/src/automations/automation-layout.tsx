import { Badge, Box, Group, Title } from "@mantine/core";
import { Link, Outlet, useLocation, useParams } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { AutomationView } from "../../../src/contract/automations.ts";
import { hasStatus } from "../api/failures.ts";
import { MissedEvents } from "../events/missed-events.tsx";
import { NotInWorkspace } from "../shell/not-in-workspace.tsx";
import { LinkTabs } from "../ui/link-tabs.tsx";
import { usePageTitle } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { StatusBadge } from "../ui/status-badge.tsx";
import { AutomationActions } from "./automation-actions.tsx";
import classes from "./automation-layout.module.css";
import { NextOccurrence } from "./next-occurrence.tsx";
import { useAutomation } from "./use-automation.ts";

const TABS = [
  { to: "/automations/$name", label: "Editor" },
  { to: "/automations/$name/forecast", label: "Forecast" },
  { to: "/automations/$name/schedules", label: "Schedules" },
  { to: "/automations/$name/runs", label: "Runs" },
  { to: "/automations/$name/metrics", label: "Metrics" },
  { to: "/automations/$name/versions", label: "Versions" },
] as const;

export function AutomationLayout(): ReactNode {
  const { name } = useParams({ from: "/shell/automations/$name" });
  const query = useAutomation(name);
  const isGone = hasStatus(query.error, 404);
  if (isGone && query.data === undefined) {
    return (
      <NotInWorkspace what="automation" find={(client) => client.getAutomation(name)}>
        This workspace has none called "{name}".
      </NotInWorkspace>
    );
  }
  return (
    <Loaded query={query}>
      {(automation) => (
        <>
          <Header automation={automation} isGone={isGone} />
          <div className={classes.tab}>
            <Outlet />
          </div>
        </>
      )}
    </Loaded>
  );
}

function Header({ automation, isGone }: { automation: AutomationView; isGone: boolean }): ReactNode {
  const { name, title, state, version, schedule } = automation;
  const { pathname } = useLocation();
  const tab = TABS.find(({ to }) => to.replace("$name", name) === pathname) ?? TABS[0];
  usePageTitle(`${tab.label} · ${title ?? name}`);
  return (
    <div className={classes.header}>
      <Group justify="space-between" align="flex-start" gap="xs">
        <Box flex="1 1 20rem" miw={0}>
          <Group gap="xs" wrap="nowrap">
            <Title order={1} fz="1.1875rem" lineClamp={1} style={{ overflowWrap: "anywhere" }}>
              {title ?? name}
            </Title>
            {isGone ? <Badge color="red">Deleted by someone else</Badge> : <StatusBadge status={state} />}
          </Group>
          <div className={classes.facts}>
            {title !== null && <span>{name}</span>}
            <span>
              {version === null ? "Not published yet" : `Version ${version}`}
              {version !== null && automation.has_unpublished_changes && ", with unpublished changes"}
            </span>
            {schedule && !schedule.keyed && state === "active" && (
              <span>
                Next: <NextOccurrence automation={automation} />
              </span>
            )}
          </div>
        </Box>
        <AutomationActions automation={automation} />
      </Group>
      {!isGone && <MissedEvents automation={automation} />}
      <LinkTabs label="Automation">
        {TABS.filter(({ label }) => label !== "Schedules" || schedule?.keyed).map(({ to, label }) => (
          <Link key={to} to={to} params={{ name }} activeOptions={{ exact: true, includeSearch: false }}>
            {label}
          </Link>
        ))}
      </LinkTabs>
    </div>
  );
}
