import { getRouteApi } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { MainAndSide, Page } from "../ui/page.tsx";
import { RunList } from "./run-list.tsx";
import { TickLog, useHasTickLog } from "./tick-log.tsx";

const route = getRouteApi("/shell/automations/$name/runs");

export function AutomationRunsPage({ name }: { name: string }): ReactNode {
  const filters = route.useSearch();
  const navigate = route.useNavigate();
  const hasTickLog = useHasTickLog(name);
  const runs = (
    <RunList
      owner={name}
      filters={filters}
      onChange={(search) => navigate({ to: "/automations/$name/runs", params: { name }, search })}
    />
  );
  return (
    <Page>
      {hasTickLog ? (
        <MainAndSide>
          {runs}
          <TickLog name={name} />
        </MainAndSide>
      ) : (
        runs
      )}
    </Page>
  );
}
