import { Button, Group, Pagination, SegmentedControl, Text } from "@mantine/core";
import { IconBolt, IconSearch } from "@tabler/icons-react";
import { getRouteApi } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { formatCount } from "../../../src/core/limits.ts";
import { type Column, DataTable, Remark } from "../ui/data-table.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { TextLink } from "../ui/link.tsx";
import { Page, PageHeading, Panel, PanelFoot } from "../ui/page.tsx";
import { EmptyState, Loaded } from "../ui/states.tsx";
import { STATUS_LOOKS, StatusBadge } from "../ui/status-badge.tsx";
import { UnknownChoice } from "../ui/unknown-choice.tsx";
import { NewAutomationButton } from "./new-automation-button.tsx";
import { NextOccurrence } from "./next-occurrence.tsx";
import { RecentOutcomes } from "./recent-outcomes.tsx";
import { type ListedAutomation, useAutomations } from "./use-automations.ts";

const PAGE_SIZE = 50;
const STATES = ["active", "paused", "draft", "retired"] as const;
const route = getRouteApi("/shell/automations");

const COLUMNS: Column<ListedAutomation>[] = [
  {
    title: "Automation",
    cell: ({ name, title, version, has_unpublished_changes, owner }) => (
      <>
        <TextLink to="/automations/$name" params={{ name }} fw={600} lineClamp={2}>
          {title || name}
        </TextLink>
        <Remark>
          {[
            title && name,
            version && `version ${version}`,
            version && has_unpublished_changes && "unpublished changes",
            owner && `from ${owner}`,
          ]
            .filter(Boolean)
            .join(" · ")}
        </Remark>
      </>
    ),
  },
  { title: "State", width: "6.5rem", cell: ({ state }) => <StatusBadge status={state} /> },
  {
    title: "Trigger",
    width: "21%",
    cell: ({ startedBy, state }) => (state === "draft" ? <Remark>Not published yet</Remark> : startedBy),
  },
  {
    title: "Next occurrence",
    width: "21%",
    cell: (automation) => automation.schedule && <NextOccurrence automation={automation} relative="below" />,
  },
  { title: "Recent runs", width: "19%", cell: (automation) => <RecentOutcomes {...automation} /> },
];

export function AutomationsPage(): ReactNode {
  const query = useAutomations({ isLive: true });
  return (
    <Page>
      <PageHeading title="Automations" actions={<NewAutomationButton />} />
      <Loaded query={query}>{(all) => (all.length === 0 ? <NoneYet /> : <Listing all={all} />)}</Loaded>
    </Page>
  );
}

function NoneYet(): ReactNode {
  return (
    <Panel>
      <EmptyState title="No automations yet" icon={IconBolt} action={<NewAutomationButton label="Create the first" />}>
        An automation is a trigger, such as every weekday at 09:00, and the steps that follow it. Start blank or from an
        example.
      </EmptyState>
    </Panel>
  );
}

function Listing({ all }: { all: ListedAutomation[] }): ReactNode {
  const { search, state: asked, page } = route.useSearch();
  const navigate = route.useNavigate();
  const state = STATES.find((each) => each === asked);
  const found = all.filter((automation) => matches(automation, search ?? ""));
  const inState = (wanted?: string): ListedAutomation[] => found.filter((each) => !wanted || each.state === wanted);
  // Most workspaces never retire anything.
  const offered = STATES.filter(
    (each) => each !== "retired" || each === state || all.some((one) => one.state === each),
  );
  const shown = inState(state);
  const pages = Math.ceil(shown.length / PAGE_SIZE);
  const current = Math.max(1, Math.min(Math.floor(Number(page)) || 1, pages));
  const first = (current - 1) * PAGE_SIZE;
  const rows = shown.slice(first, first + PAGE_SIZE);
  const clear = (
    <Button variant="default" onClick={() => navigate({ to: "/automations", search: {} })}>
      Show all
    </Button>
  );
  return (
    <>
      <Group gap="xs" justify="space-between">
        <FilterInput
          aria-label="Search automations"
          placeholder="Search by name, title or schedule"
          flex="0 1 24rem"
          value={search}
          onChange={(text) => navigate({ to: "/automations", search: { search: text, state }, replace: true })}
        />
        <SegmentedControl
          aria-label="State"
          value={state ?? ""}
          onChange={(value) => navigate({ to: "/automations", search: { search, state: value } })}
          data={[undefined, ...offered].map((each) => ({
            value: each ?? "",
            label: `${each ? STATUS_LOOKS[each].label : "All"} ${formatCount(inState(each).length)}`,
          }))}
        />
      </Group>
      <UnknownChoice name="state" value={asked} choices={STATES} />
      <Panel>
        {rows.length === 0 ? (
          <EmptyState title="No automation matches" icon={IconSearch} action={clear} />
        ) : (
          <DataTable label="Automations" columns={COLUMNS} rows={rows} keyOf={({ name }) => name} />
        )}
        {pages > 1 && (
          <PanelFoot>
            <Text size="sm" c="dimmed">
              {formatCount(first + 1)} to {formatCount(first + rows.length)} of {formatCount(shown.length)}
            </Text>
            <Pagination
              size="sm"
              total={pages}
              value={current}
              withControls={false}
              getItemProps={(number) => ({ "aria-label": `Page ${number}` })}
              onChange={(number) => navigate({ to: "/automations", search: { search, state, page: String(number) } })}
            />
          </PanelFoot>
        )}
      </Panel>
    </>
  );
}

function matches({ name, title, schedule, owner }: ListedAutomation, search: string): boolean {
  const text = [name, title, schedule?.description, owner].join(" ").toLowerCase();
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => text.includes(word));
}
