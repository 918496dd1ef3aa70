import { getRouteApi } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { TickLog, useHasTickLog } from "../schedules/tick-log.tsx";
import type { SearchText } from "../search-text.ts";
import { MainAndSide, Page } from "../ui/page.tsx";
import { type RunFilters, RunList } from "./run-list.tsx";

const route = getRouteApi("/shell/automations/$name/runs");

export function AutomationRunsPage({ name }: { name: string }): ReactNode {
  const { ticks, ...filters } = route.useSearch();
  const navigate = route.useNavigate();
  const hasTickLog = useHasTickLog(name);
  const go = (search: RunFilters & SearchText<"ticks">): void =>
    void navigate({ to: "/automations/$name/runs", params: { name }, search });
  const runs = <RunList owner={name} filters={filters} onChange={(changed) => go({ ...changed, ticks })} />;
  return (
    <Page>
      {hasTickLog ? (
        <MainAndSide>
          {runs}
          <TickLog
            name={name}
            scheduleKey={filters.key}
            cursor={ticks}
            onPage={(other) => go({ ...filters, ticks: other })}
          />
        </MainAndSide>
      ) : (
        runs
      )}
    </Page>
  );
}
