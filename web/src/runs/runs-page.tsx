import { Select } from "@mantine/core";
import { getRouteApi } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useAutomations } from "../automations/use-automations.ts";
import { viewerZone } from "../time/viewer-zone.ts";
import { Page, PageHeading } from "../ui/page.tsx";
import { type RunFilters, RunList } from "./run-list.tsx";

const MOST_CHOICES_SHOWN = 50;
const route = getRouteApi("/shell/runs");

export function RunsPage(): ReactNode {
  const filters = route.useSearch();
  const navigate = route.useNavigate();
  const { automation, status, key } = filters;
  const names = useAutomations({ isLive: false }).data?.map(({ name }) => name) ?? [];
  const change = (search: RunFilters): void => void navigate({ to: "/runs", search });
  return (
    <Page>
      <PageHeading title="Runs" description={`Updated live. Times are in your zone, ${viewerZone.name}.`} />
      <RunList filters={filters} onChange={change}>
        <Select
          aria-label="Automation"
          placeholder="Any automation"
          flex="1 1 14rem"
          searchable
          limit={MOST_CHOICES_SHOWN}
          nothingFoundMessage="No automation has such a name"
          data={[...new Set(automation ? [automation, ...names] : names)].sort()}
          value={automation ?? null}
          onChange={(name) => change({ automation: name ?? undefined, status, key })}
        />
      </RunList>
    </Page>
  );
}
