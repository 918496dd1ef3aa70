import { Button, Group, MultiSelect, Stack } from "@mantine/core";
import { IconListDetails, IconSearch } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { RUN_STATUSES } from "../../../src/core/run/run.ts";
import type { RunSummaryView } from "../../../src/core/run/view.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import type { SearchText } from "../search-text.ts";
import { Time } from "../time/time.tsx";
import { type Column, DataTable, Remark } from "../ui/data-table.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { TextLink } from "../ui/link.tsx";
import { Panel } from "../ui/page.tsx";
import { Pager } from "../ui/pager.tsx";
import { EmptyState, Loaded } from "../ui/states.tsx";
import { STATUS_LOOKS, StatusBadge } from "../ui/status-badge.tsx";
import { BulkActions } from "./bulk/bulk-actions.tsx";
import { BulkProgress } from "./bulk/bulk-progress.tsx";
import { shortRunId } from "./run-link.tsx";
import { RunStanding, triggerInWords } from "./run-standing.tsx";

const REFRESH_MS = 2000;
const STATUS_CHOICES = RUN_STATUSES.map((value) => ({ value, label: STATUS_LOOKS[value].label }));

export type RunFilters = SearchText<"automation" | "status" | "key" | "cursor">;

interface RunListProps {
  /** The list is this automation's own, whatever the filters say. */
  owner?: string;
  filters: RunFilters;
  onChange: (filters: RunFilters) => void;
  /** More filters, placed first. */
  children?: ReactNode;
}

export function RunList({ owner, filters, onChange, children }: RunListProps): ReactNode {
  const { automation, key, cursor } = filters;
  const statuses = RUN_STATUSES.filter((each) => filters.status?.split(",").includes(each));
  const status = statuses.join(",") || undefined;
  const filter = { automation: owner ?? automation, status, key: key?.trim() || undefined };
  const asked = { ...filter, cursor };
  const [bulkJobId, setBulkJobId] = useState<string>();
  const query = useQuery({
    queryKey: [...keys.runList, asked],
    queryFn: () => api.listRuns(asked),
    refetchInterval: REFRESH_MS,
  });
  const isFiltered = Boolean((automation && !owner) || status || key || cursor);
  const clear = (
    <Button variant="default" onClick={() => onChange({})}>
      Clear filters
    </Button>
  );
  const none = isFiltered ? (
    <EmptyState title="No run matches" icon={IconSearch} />
  ) : (
    <EmptyState title="No runs yet" icon={IconListDetails}>
      A run appears here as soon as a published automation starts. Previews and skipped ticks make none.
    </EmptyState>
  );
  return (
    <Stack>
      <Group gap="xs" align="flex-start">
        {children}
        <MultiSelect
          aria-label="Status"
          placeholder={status ? undefined : "Any status"}
          flex="1 1 10rem"
          data={STATUS_CHOICES}
          value={statuses}
          onChange={(chosen) => onChange({ automation, key, status: chosen.join(",") })}
        />
        <FilterInput
          aria-label="Key"
          placeholder="Exact key"
          flex="1 1 10rem"
          value={key}
          onChange={(text) => onChange({ automation, status, key: text })}
        />
        {isFiltered && clear}
        <BulkActions filter={filter} onStart={setBulkJobId} />
      </Group>
      <BulkProgress startedId={bulkJobId} />
      <Panel>
        <Loaded query={query}>
          {({ data }) =>
            data.length === 0 ? (
              none
            ) : (
              <DataTable label="Runs" columns={columns(owner === undefined)} rows={data} keyOf={({ id }) => id} />
            )
          }
        </Loaded>
        <Pager
          noun="runs"
          cursor={cursor}
          next={query.data?.next_cursor}
          onChange={(other) => onChange({ ...filters, cursor: other })}
        />
      </Panel>
    </Stack>
  );
}

function columns(namesAutomation: boolean): Column<RunSummaryView>[] {
  return [
    {
      title: "Run",
      width: namesAutomation ? "28%" : "21%",
      cell: (run) => (
        <>
          <TextLink to="/runs/$id" params={{ id: run.id }} fw={600} title={run.id}>
            {namesAutomation ? `${run.automation} ·` : "Run"} {shortRunId(run.id)}
          </TextLink>
          <Remark>
            {triggerInWords(run)}
            {run.key !== null && ` · ${run.key}`}
          </Remark>
        </>
      ),
    },
    { title: "Status", width: "7.5rem", cell: ({ status }) => <StatusBadge status={status} /> },
    { title: "Accepted", width: "13.5rem", cell: ({ accepted_at }) => <Time at={accepted_at} relative="below" /> },
    { title: "Progress", cell: (run) => <RunStanding run={run} /> },
  ];
}
