import { Group, Modal, Stack, Text } from "@mantine/core";
import { IconCalendarOff, IconCalendarTime, IconPlus, IconSearch } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useState } from "react";
import type { AutomationView } from "../../../src/contract/automations.ts";
import type { ScheduleView } from "../../../src/contract/schedules.ts";
import type { UpcomingView } from "../../../src/contract/upcoming.ts";
import type { JsonObject } from "../../../src/core/json.ts";
import { formatCount } from "../../../src/core/limits.ts";
import { MINUTE } from "../../../src/core/time/units.ts";
import { findZone } from "../../../src/core/time/zone.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { useAutomation } from "../automations/use-automation.ts";
import { useVersion } from "../automations/use-version.ts";
import type { SearchText } from "../search-text.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { Time } from "../time/time.tsx";
import { viewerNote } from "../time/viewer-note.ts";
import { viewerZone } from "../time/viewer-zone.ts";
import type { Column } from "../ui/data-table.tsx";
import { DataTable, Remark } from "../ui/data-table.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { TextLink } from "../ui/link.tsx";
import { Page, Panel } from "../ui/page.tsx";
import { Pager } from "../ui/pager.tsx";
import { EmptyState, Loaded } from "../ui/states.tsx";
import { StatusBadge } from "../ui/status-badge.tsx";
import { SlotBars, startOfMinute, TimeAxis } from "../upcoming/timeline.tsx";
import { ScheduleActions } from "./schedule-actions.tsx";
import { ScheduleForm } from "./schedule-form.tsx";

const REFRESH_MS = 5000;
const route = getRouteApi("/shell/automations/$name/schedules");

export function SchedulesPage({ name }: { name: string }): ReactNode {
  const { search, cursor } = route.useSearch();
  const navigate = route.useNavigate();
  const go = (changed: SearchText<"search" | "cursor">): void =>
    void navigate({ to: "/automations/$name/schedules", params: { name }, search: { search, ...changed } });
  const automation = useAutomation(name).data;
  const live = useVersion(name, automation?.version ?? null);
  const [editing, setEditing] = useState<ScheduleView | "new">();
  const asked = { search: search?.trim() || undefined, cursor };
  const query = useQuery({
    queryKey: [...keys.schedules(name), asked],
    queryFn: () => api.listSchedules(name, asked),
    refetchInterval: REFRESH_MS,
  });
  const chart = useQuery({
    queryKey: [...keys.schedules(name), "upcoming"],
    queryFn: () => api.getUpcoming({ automation: name, within: "48h" }),
    refetchInterval: MINUTE,
  });
  if (!automation?.schedule?.keyed) {
    return (
      <Page>
        <Panel>
          <EmptyState title="It has no schedule for each key" icon={IconCalendarOff}>
            Choose that in the schedule's form in the editor, and publish.
          </EmptyState>
        </Panel>
      </Page>
    );
  }
  const none = asked.search ? (
    <EmptyState title="No key starts with that" icon={IconSearch} />
  ) : (
    <EmptyState title="No schedules yet" icon={IconCalendarTime}>
      Add one here, or let your application set them with PUT /v1/automations/{name}/schedules/KEY.
    </EmptyState>
  );
  const close = (): void => setEditing(undefined);
  return (
    <Page>
      <Panel
        title="Due in the next 48 hours"
        description={`How many schedules have their next tick in each hour, in ${viewerZone.name}.`}
        isPadded
      >
        <Loaded query={chart}>{(upcoming) => <DueChart upcoming={upcoming} />}</Loaded>
      </Panel>
      <Group gap="xs">
        <FilterInput
          aria-label="Search keys"
          placeholder="Search by the start of a key"
          flex="1 1 12rem"
          value={search}
          onChange={(text) => go({ search: text })}
        />
        <PermittedButton permission="start" leftSection={<IconPlus size={16} />} onClick={() => setEditing("new")}>
          Add a schedule
        </PermittedButton>
      </Group>
      <Panel>
        <Loaded query={query}>
          {({ data }) =>
            data.length === 0 ? (
              none
            ) : (
              <DataTable
                label="Schedules"
                columns={columns(automation, setEditing)}
                rows={data}
                keyOf={({ key }) => key}
              />
            )
          }
        </Loaded>
        <Pager
          noun="keys"
          isOldestFirst
          cursor={cursor}
          next={query.data?.next_cursor}
          onChange={(other) => go({ cursor: other })}
        />
      </Panel>
      {editing && (
        <Modal opened onClose={close} title={editing === "new" ? "Add a schedule" : `The schedule of ${editing.key}`}>
          <Loaded query={live}>
            {({ definition }) => (
              <ScheduleForm
                name={name}
                trigger={definition.trigger as JsonObject}
                schedule={editing === "new" ? undefined : editing}
                onClose={close}
              />
            )}
          </Loaded>
        </Modal>
      )}
    </Page>
  );
}

function DueChart({ upcoming }: { upcoming: UpcomingView }): ReactNode {
  const slots = (upcoming.automations[0]?.slots ?? [])
    .filter(({ ticks }) => ticks > 0)
    .map((slot) => ({ ...slot, wakes: 0, expiring: 0 }));
  if (slots.length === 0)
    return (
      <Text size="sm" c="dimmed">
        None is due in that time.
      </Text>
    );
  const busiest = slots.reduce((most, slot) => (slot.ticks > most.ticks ? slot : most));
  return (
    <Stack gap={4}>
      <SlotBars upcoming={upcoming} slots={slots} height={96} />
      <TimeAxis upcoming={upcoming} />
      <Text size="xs" c="dimmed">
        The busiest hour has {formatCount(busiest.ticks)}, from <Time at={startOfMinute(busiest.at)} relative="none" />.
      </Text>
    </Stack>
  );
}

function columns({ name, state }: AutomationView, onEdit: (schedule: ScheduleView) => void): Column<ScheduleView>[] {
  return [
    {
      title: "Key",
      cell: ({ key, description, problems }) => (
        <>
          <TextLink to="/automations/$name/runs" params={{ name }} search={{ key }} fw={600}>
            {key}
          </TextLink>
          <Remark>{description ?? `Stopped, since it does not fit the defaults: ${problems[0]?.message}`}</Remark>
        </>
      ),
    },
    {
      title: "Next occurrence",
      width: "15rem",
      needsTitle: true,
      cell: ({ state: own, next_occurrence: next, timezone }) => {
        if (own === "paused") return <StatusBadge status="paused" />;
        if (next === null)
          return <Remark>{state === "active" ? "None" : `None while the automation is ${state}`}</Remark>;
        const zone = findZone(timezone);
        return <Time at={next} zone={zone} relative="below" note={viewerNote(Date.parse(next), zone)} />;
      },
    },
    {
      title: "Last outcome",
      width: "12rem",
      needsTitle: true,
      cell: ({ last_tick: tick, timezone }) =>
        tick ? (
          <>
            <StatusBadge status={tick.outcome} />
            <Remark>
              <Time at={tick.at} zone={findZone(timezone ?? "UTC")} relative="none" />
            </Remark>
          </>
        ) : (
          <Remark>None yet</Remark>
        ),
    },
    {
      title: "Actions",
      width: "15rem",
      isTitleHidden: true,
      cell: (schedule) => <ScheduleActions {...{ name, schedule, onEdit }} />,
    },
  ];
}
