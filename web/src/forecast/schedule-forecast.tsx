import { ActionIcon, Button, Group, Stack, Text } from "@mantine/core";
import { IconChevronLeft, IconChevronRight } from "@tabler/icons-react";
import { type ReactNode, useDeferredValue, useMemo, useState } from "react";
import type { AutomationView } from "../../../src/contract/automations.ts";
import type { DayLists } from "../../../src/core/days/day-lists.ts";
import { formatCount, LIMITS } from "../../../src/core/limits.ts";
import type { Vars } from "../../../src/core/run/variables.ts";
import { firstOccurrence } from "../../../src/core/schedule/occurrences.ts";
import type { Schedule } from "../../../src/core/schedule/schedule.ts";
import { calendarDay, MONTHS } from "../../../src/core/time/calendar.ts";
import type { Instant, WallTime } from "../../../src/core/time/units.ts";
import { Notice } from "../forms/fields/notice.tsx";
import { instantInWords } from "../time/words.ts";
import { Panel } from "../ui/page.tsx";
import { DayPanel } from "./day-panel.tsx";
import classes from "./forecast.module.css";
import { MonthGrid } from "./month-grid.tsx";
import { countedAs, countOutcomes } from "./outcomes.ts";
import { type Day, dayOf, forecastMonth, monthOf, periodFor } from "./outlook.ts";
import { PastDayPanel } from "./past-day-panel.tsx";
import { SupposePanel } from "./suppose-panel.tsx";
import { NOTHING_SUPPOSED, readSuppositions } from "./suppositions.ts";
import { useLoggedDays } from "./use-logged-days.ts";

interface Props {
  /** One that passes the check. */
  definition: unknown;
  schedule: Schedule;
  dayLists: DayLists;
  vars: Vars;
  now: Instant;
  /** The automation whose tick log the past days show, if it has one. */
  history: Pick<AutomationView, "name" | "created_at"> | undefined;
}

export function ScheduleForecast({ definition, schedule, dayLists, vars, now, history }: Props): ReactNode {
  const { zone } = schedule;
  const today = dayOf(now, zone);
  const firstTickFrom = (date: WallTime): WallTime =>
    dayOf(firstOccurrence(schedule, Math.max(now, zone.instantOf(date))) ?? now, zone);
  const [picked, setChosen] = useState(() => firstTickFrom(today));
  const earliest = history ? monthOf(dayOf(Math.min(now, Date.parse(history.created_at)), zone), -1) : today;
  const chosen = Math.max(picked, earliest);
  const month = monthOf(chosen);
  const logged = useLoggedDays(history?.name, month, zone, now);
  const [suppositions, setSuppositions] = useState(NOTHING_SUPPOSED);
  const settled = useDeferredValue(suppositions);
  const { from, to } = useMemo(() => periodFor(schedule, chosen, now), [schedule, chosen, now]);
  const { days, runTime, doubt } = useMemo(
    () =>
      forecastMonth({
        definition,
        dayLists,
        vars,
        zone,
        month,
        from,
        to,
        supposed: readSuppositions(settled, zone),
        now,
      }),
    [definition, dayLists, vars, zone, month, from, to, settled, now],
  );
  const turn = (ahead: number): void => {
    const first = monthOf(month, ahead);
    setChosen(monthOf(firstTickFrom(first)) === first ? firstTickFrom(first) : first);
  };
  const navigation = (
    <Group gap={6}>
      <Button size="xs" variant="default" onClick={() => setChosen(today)}>
        Today
      </Button>
      <ActionIcon
        size={30}
        variant="default"
        aria-label="Previous month"
        disabled={month <= earliest}
        onClick={() => turn(-1)}
      >
        <IconChevronLeft size={16} aria-hidden />
      </ActionIcon>
      <ActionIcon size={30} variant="default" aria-label="Next month" onClick={() => turn(1)}>
        <IconChevronRight size={16} aria-hidden />
      </ActionIcon>
    </Group>
  );
  const { year, month: monthNumber } = calendarDay(month);
  const daysOff = days.flatMap(({ exception, reasons }) => (exception ? reasons : []));
  const isPartial = days.some(({ reach }) => reach === "beyond");
  return (
    <div className={classes.columns}>
      <Stack gap="sm">
        {doubt && (
          <Notice tone="warning">
            <span>{doubt}</span>
            <span>Say how long under “Each run takes”.</span>
          </Notice>
        )}
        <Panel
          title={`${MONTHS[monthNumber - 1]} ${year}`}
          description={<Totals days={days} isPartial={isPartial} />}
          actions={navigation}
        >
          <MonthGrid {...{ days, zone, today, chosen }} logged={history && logged} onChoose={setChosen} />
        </Panel>
        {(isPartial || from > now) && (
          <Notice tone="info">
            A forecast holds {formatCount(LIMITS.occurrences)} ticks at most. This one starts on{" "}
            {instantInWords(from, zone, now)}, with no run going.{isPartial && " Choose another day to move it there."}
          </Notice>
        )}
        {days
          .flatMap(({ notes }) => notes)
          .map((note) => (
            <Notice key={note} tone="warning">
              {note}
            </Notice>
          ))}
        {daysOff.length > 0 && (
          <Notice tone="info" title="Days off">
            {daysOff.map((reason) => (
              <span key={reason}>{reason}</span>
            ))}
          </Notice>
        )}
        <Text size="xs" c="dimmed">
          A tick is a moment at which the schedule is due. Days and times are those of {zone.name.replaceAll("_", " ")}.
          Runs that are going now are not taken into account.{history && " Past days show what the tick log says."}
        </Text>
      </Stack>
      <Stack>
        <SupposePanel
          value={suppositions}
          onChange={setSuppositions}
          {...{ zone, runTime }}
          isGuess={doubt !== undefined}
          date={Math.max(chosen, today)}
        />
        {chosen >= today && <DayPanel key={chosen} day={days.find(({ date }) => date === chosen) as Day} zone={zone} />}
        {history && chosen <= today && (
          <PastDayPanel key={`past ${chosen}`} name={history.name} date={chosen} zone={zone} />
        )}
      </Stack>
    </div>
  );
}

function Totals({ days, isPartial }: { days: Day[]; isPartial: boolean }): ReactNode {
  const counts = countOutcomes(days.flatMap(({ ticks }) => ticks));
  const words = counts.map(({ outcome, count }) => `${formatCount(count)} ${countedAs(outcome)}`);
  return (
    <span role="status">
      {words.length === 0 ? "No ticks to come" : `Ticks ${isPartial ? "shown" : "to come"}: ${words.join(", ")}`}
    </span>
  );
}
