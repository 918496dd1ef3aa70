import { ColorSwatch, Group, SegmentedControl } from "@mantine/core";
import { IconCalendarOff } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { UpcomingView } from "../../../src/contract/upcoming.ts";
import { dueInWords } from "../../../src/contract/words.ts";
import { LIMITS } from "../../../src/core/limits.ts";
import { durationInWords, parseDuration } from "../../../src/core/time/duration.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { Notice } from "../forms/fields/notice.tsx";
import { Time } from "../time/time.tsx";
import { viewerZone } from "../time/viewer-zone.ts";
import { Remark } from "../ui/data-table.tsx";
import { TextLink } from "../ui/link.tsx";
import { Page, PageHeading, Panel } from "../ui/page.tsx";
import { EmptyState, Loaded } from "../ui/states.tsx";
import classes from "./timeline.module.css";
import { DUE_COLORS, SlotBars, startOfMinute, TimeAxis } from "./timeline.tsx";

const SPANS = { "1h": "Hour", "24h": "Day", "3d": "3 days", "7d": "Week", "30d": "30 days" };
const LEGEND = { ticks: "Ticks", wakes: "Runs that wake", burst: "A burst", expiring: "Runs that expire" };
const REFRESH_MS = 30_000;
const MOST_NOTED = 10;
const route = getRouteApi("/shell/upcoming");

export function UpcomingPage(): ReactNode {
  const { within = "24h" } = route.useSearch();
  const navigate = route.useNavigate();
  const query = useQuery({
    queryKey: [...keys.upcoming, within],
    queryFn: () => api.getUpcoming({ within }),
    refetchInterval: REFRESH_MS,
  });
  const spans = (
    <SegmentedControl
      aria-label="How far to look ahead"
      size="xs"
      data={Object.entries(SPANS).map(([value, label]) => ({ value, label }))}
      value={within}
      onChange={(chosen) => navigate({ to: "/upcoming", search: { within: chosen } })}
    />
  );
  return (
    <Page>
      <PageHeading
        title="Upcoming"
        description={`What this workspace will do next. Times are in your zone, ${viewerZone.name}.`}
        actions={spans}
      />
      <Loaded query={query}>
        {(upcoming) =>
          upcoming.automations.length === 0 ? (
            <Panel>
              <EmptyState title="Nothing is due in that time" icon={IconCalendarOff}>
                The ticks of schedules appear here, and the runs whose delay ends.
              </EmptyState>
            </Panel>
          ) : (
            <>
              <Notable upcoming={upcoming} />
              <Timelines upcoming={upcoming} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Notable({ upcoming }: { upcoming: UpcomingView }): ReactNode {
  const all = upcoming.automations
    .flatMap(({ name, slots }) =>
      slots.filter(({ is_burst, expiring }) => is_burst || expiring > 0).map((slot) => ({ name, ...slot })),
    )
    .sort((one, other) => one.at.localeCompare(other.at));
  if (all.length === 0) return null;
  return (
    <Notice tone="warning" title="Bursts, and runs that will expire">
      {all.slice(0, MOST_NOTED).map((slot) => (
        <span key={slot.name + slot.at}>
          From <Time at={startOfMinute(slot.at)} relative="none" />, {slot.name} has {dueInWords(slot)}.
        </span>
      ))}
      {all.length > MOST_NOTED && <span>The timeline shows {all.length - MOST_NOTED} more.</span>}
    </Notice>
  );
}

function Timelines({ upcoming }: { upcoming: UpcomingView }): ReactNode {
  const { automations, step, is_complete } = upcoming;
  const remarks = [
    `Each bar is ${durationInWords(parseDuration(step))}, and each row has its own scale.`,
    automations.some(({ keyed }) => keyed) && "Of a key's schedule, only the next tick counts.",
    !is_complete && `These are the ${LIMITS.upcomingAutomations} automations that are due first.`,
  ];
  const legend = (
    <Group gap="4px 16px" fz="xs">
      {Object.entries(LEGEND).map(([kind, label]) => (
        <Group key={kind} gap={6}>
          <ColorSwatch color={DUE_COLORS[kind as keyof typeof LEGEND]} size={10} withShadow={false} />
          {label}
        </Group>
      ))}
    </Group>
  );
  return (
    <Panel title="Timeline" description={remarks.filter(Boolean).join(" ")} actions={legend}>
      <div className={classes.row}>
        <span />
        <TimeAxis upcoming={upcoming} />
      </div>
      {automations.map((each) => (
        <div key={each.name} className={classes.row}>
          <div>
            <TextLink to="/automations/$name/runs" params={{ name: each.name }} fw={600}>
              {each.name}
            </TextLink>
            <Remark>{dueInWords(each)}</Remark>
          </div>
          <SlotBars upcoming={upcoming} slots={each.slots} height={40} />
        </div>
      ))}
    </Panel>
  );
}
