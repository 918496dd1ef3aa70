import { Select } from "@mantine/core";
import { getRouteApi } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useAutomations } from "../automations/use-automations.ts";
import { viewerZone } from "../time/viewer-zone.ts";
import { Page, PageHeading } from "../ui/page.tsx";
import { type RunFilters, RunList } from "./run-list.tsx";

const MOST_CHOICES_SHOWN = 50;
const route = getRouteApi("/shell/runs");

export function RunsPage(): ReactNode {
  const filters = route.useSearch();
  const navigate = route.useNavigate();
  const { automation } = filters;
  // A thousand automations are far more to load than the page of runs.
  const [isChoosing, setChoosing] = useState(false);
  const { data, isPending } = useAutomations({ enabled: isChoosing });
  const names = data?.map(({ name }) => name) ?? [];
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
          nothingFoundMessage={isPending ? "Loading…" : "No automation has such a name"}
          onFocus={() => setChoosing(true)}
          data={[...new Set(automation ? [automation, ...names] : names)].sort()}
          value={automation ?? null}
          onChange={(name) => change({ ...filters, automation: name ?? undefined, cursor: undefined })}
        />
      </RunList>
    </Page>
  );
}
