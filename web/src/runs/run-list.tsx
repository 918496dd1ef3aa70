import { Button, Group, MultiSelect, Pill, Stack } from "@mantine/core";
import { IconListDetails, IconSearch } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { RUN_STATUSES } from "../../../src/core/run/run.ts";
import type { RunSummaryView } from "../../../src/core/run/view.ts";
import { api } from "../api/client.ts";
import { hasStatus } from "../api/failures.ts";
import { keys } from "../api/keys.ts";
import type { SearchText } from "../search-text.ts";
import { Time } from "../time/time.tsx";
import { type Column, DataTable, Remark } from "../ui/data-table.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { TextLink } from "../ui/link.tsx";
import { MatchCount } from "../ui/match-count.tsx";
import { Panel } from "../ui/page.tsx";
import { Pager } from "../ui/pager.tsx";
import { PeriodFilter } from "../ui/period-filter.tsx";
import { EmptyState, Loaded } from "../ui/states.tsx";
import { STATUS_LOOKS, StatusBadge } from "../ui/status-badge.tsx";
import { UnknownChoice, useUnknownFilter } from "../ui/unknown-choice.tsx";
import { BulkActions } from "./bulk/bulk-actions.tsx";
import type { BulkFilter } from "./bulk/bulk-form.tsx";
import { BulkProgress } from "./bulk/bulk-progress.tsx";
import { RunLink, shortRunId } from "./run-link.tsx";
import { RunStanding, triggerInWords } from "./run-standing.tsx";

const REFRESH_MS = 2000;
const STATUS_CHOICES = RUN_STATUSES.map((value) => ({ value, label: STATUS_LOOKS[value].label }));

const PARAMETERS = ["automation", "status", "key", "subject", "parent", "search", "from", "to", "cursor", "ticks"];

export type RunFilters = BulkFilter & SearchText<"cursor">;

interface RunListProps {
  /** The list is this automation's own, whatever the filters say. */
  owner?: string;
  filters: RunFilters;
  onChange: (filters: RunFilters) => void;
  /** More filters. */
  children?: ReactNode;
}

export function RunList({ owner, filters, onChange, children }: RunListProps): ReactNode {
  const { automation, status, key, subject, parent, search, from, to, cursor } = filters;
  // A value that is not known here goes to the server too, which refuses it. Left out, it would widen the list.
  const filter = {
    automation: owner ?? automation,
    status,
    key,
    subject,
    parent,
    search: search?.trim() || undefined,
    from,
    to,
  };
  const unknown = useUnknownFilter(PARAMETERS);
  const asked = { ...filter, cursor };
  const change = (changed: RunFilters): void => onChange({ ...filters, ...changed, cursor: undefined });
  const query = useQuery({
    queryKey: [...keys.runList, asked],
    queryFn: () => api.listRuns(asked),
    refetchInterval: REFRESH_MS,
  });
  const isFiltered = Boolean(
    (automation && !owner) || status || key || subject || parent || search || from || to || cursor || unknown,
  );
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
        <FilterInput
          aria-label="Search runs"
          placeholder="Search by id or key"
          flex="2 1 12rem"
          value={search}
          onChange={(text) => change({ search: text })}
        />
        {children}
        <MultiSelect
          aria-label="Status"
          placeholder={status ? undefined : "Any status"}
          flex="1 1 10rem"
          data={STATUS_CHOICES}
          value={[...new Set(status?.toLowerCase().split(","))]}
          onChange={(chosen) => change({ status: chosen.join(",") })}
        />
        <PeriodFilter period={filters} onChange={change} />
      </Group>
      <Group gap="xs">
        {key && (
          <FilterPill removeLabel="Any key" onRemove={() => change({ key: undefined })}>
            Key: {key}
          </FilterPill>
        )}
        {subject && (
          <FilterPill removeLabel="Any subject" onRemove={() => change({ subject: undefined })}>
            Subject: {subject}
          </FilterPill>
        )}
        {parent && (
          <FilterPill removeLabel="Started by anything" onRemove={() => change({ parent: undefined })}>
            Started by {parent.startsWith("run_") ? <RunLink id={parent} /> : "a backfill"}
          </FilterPill>
        )}
        <MatchCount
          noun="run"
          queryKey={[...keys.runCount, filter]}
          count={() => api.countRuns(filter)}
          refreshMs={REFRESH_MS}
        />
        {isFiltered && clear}
        {!unknown && !hasStatus(query.error, 422) && <BulkActions filter={filter} />}
      </Group>
      <UnknownChoice name="filter" value={unknown} choices={PARAMETERS} />
      <BulkProgress automation={filter.automation} />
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

function FilterPill({
  removeLabel,
  onRemove,
  children,
}: {
  removeLabel: string;
  onRemove: () => void;
  children: ReactNode;
}): ReactNode {
  const button = { "aria-label": removeLabel, "aria-hidden": false, tabIndex: 0 };
  return (
    <Pill size="md" withRemoveButton removeButtonProps={button} onRemove={onRemove}>
      {children}
    </Pill>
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
