import { Group, Text, UnstyledButton, VisuallyHidden } from "@mantine/core";
import { IconAlertTriangle, IconCalendarOff, IconPlayerPause, IconPlugOff } from "@tabler/icons-react";
import type { KeyboardEvent, ReactNode } from "react";
import { formatCount } from "../../../src/core/limits.ts";
import type { LoggedOutcome } from "../../../src/core/schedule/tick.ts";
import { calendarDay, MONTHS, WEEKDAYS } from "../../../src/core/time/calendar.ts";
import { formatTime } from "../../../src/core/time/format.ts";
import type { WallTime } from "../../../src/core/time/units.ts";
import type { Zone } from "../../../src/core/time/zone.ts";
import { DAYS_BY_KEY, MONDAY_FIRST } from "../time/week.ts";
import { STATUS_LOOKS } from "../ui/status-badge.tsx";
import classes from "./forecast.module.css";
import { countedAs, countOutcomes } from "./outcomes.ts";
import type { Day } from "./outlook.ts";
import type { Logged } from "./use-logged-days.ts";

const MOST_TIMES = 3;

export function dateInWords(date: WallTime): string {
  const { weekday, day, month } = calendarDay(date);
  return `${WEEKDAYS[weekday]} ${day} ${MONTHS[month - 1]}`;
}

interface Props {
  days: Day[];
  /** Undefined if there is no tick log, and so nothing to show of past days. */
  logged: Map<WallTime, Logged> | undefined;
  zone: Zone;
  today: WallTime;
  chosen: WallTime;
  onChoose(date: WallTime): void;
}

export function MonthGrid({ days, logged, zone, today, chosen, onChoose }: Props): ReactNode {
  const before = (calendarDay((days[0] as Day).date).weekday + 6) % 7;
  const blanks = (count: number): ReactNode =>
    [...Array(count).keys()].map((place) => <div key={place} className={classes.blank} />);
  const moveFocus = (event: KeyboardEvent<HTMLButtonElement>, index: number): void => {
    const step = DAYS_BY_KEY[event.key];
    if (step === undefined) return;
    event.preventDefault();
    event.currentTarget.parentElement?.querySelectorAll("button")[index + step]?.focus();
  };
  return (
    <div className={classes.month}>
      {MONDAY_FIRST.map((weekday) => (
        <div key={weekday} className={classes.weekday} aria-hidden>
          {weekday.slice(0, 3)}
        </div>
      ))}
      {blanks(before)}
      {days.map((day, index) => (
        <UnstyledButton
          key={day.date}
          className={classes.day}
          aria-pressed={day.date === chosen}
          aria-current={day.date === today ? "date" : undefined}
          tabIndex={day.date === chosen ? 0 : -1}
          data-past={day.reach === "past" || undefined}
          disabled={day.reach === "past" && logged === undefined}
          onClick={() => onChoose(day.date)}
          onKeyDown={(event) => moveFocus(event, index)}
        >
          <VisuallyHidden>{`${dateInWords(day.date)}: ${dayInWords(withLog(day, logged))}`}</VisuallyHidden>
          <DayContent day={withLog(day, logged)} zone={zone} />
        </UnstyledButton>
      ))}
      {blanks((7 - ((before + days.length) % 7)) % 7)}
    </div>
  );
}

type ShownDay = Omit<Day, "ticks"> & Pick<Logged, "ticks">;

/** What has happened on a day comes before what is to come. */
function withLog(day: Day, logged: Props["logged"]): ShownDay {
  const past = logged?.get(day.date);
  if (past === undefined) return logged && day.reach === "past" ? { ...day, reach: "beyond" } : day;
  return {
    ...day,
    reach: day.reach === "past" ? "forecast" : day.reach,
    ticks: [...past.ticks, ...day.ticks],
    exception: day.exception ?? (past.isDayOff ? "excepted" : undefined),
    hasOutage: day.hasOutage || past.hasOutage,
    hasPause: day.hasPause || past.hasPause,
  };
}

function countInWords({ outcome, count }: { outcome: LoggedOutcome; count: number }): string {
  return `${formatCount(count)} ${countedAs(outcome)}`;
}

function dayInWords({ reach, ticks, notes, exception, hasOutage, hasPause }: ShownDay): string {
  if (reach !== "forecast") return reach === "past" ? "past" : "choose it to see its ticks";
  const counts = countOutcomes(ticks).map(countInWords).join(", ") || "no ticks";
  return [
    counts,
    exception && "day off",
    hasOutage && "outage",
    hasPause && "paused",
    notes.length > 0 && "with a note",
  ]
    .filter(Boolean)
    .join(", ");
}

function DayContent({ day, zone }: { day: ShownDay; zone: Zone }): ReactNode {
  const lines =
    day.ticks.length > MOST_TIMES
      ? countOutcomes(day.ticks).map((each) => ({ ...each, key: each.outcome, words: countInWords(each) }))
      : day.ticks.map(({ at, outcome }) => {
          const fate = outcome === "started" ? "" : ` ${countedAs(outcome)}`;
          return { outcome, key: `${at} ${outcome}`, words: formatTime(at, zone, "HH:mm") + fate };
        });
  return (
    <span className={classes.content} aria-hidden>
      <Group component="span" gap={2} w="100%">
        <span className={classes.date}>{calendarDay(day.date).day}</span>
        {day.hasOutage && <IconPlugOff size={15} title="Outage" />}
        {day.hasPause && <IconPlayerPause size={15} title="Pause" />}
        {day.exception && <IconCalendarOff size={15} title={day.reasons.join(" ")} />}
        {day.notes.length > 0 && (
          <IconAlertTriangle size={15} color="var(--mantine-color-orange-6)" title={day.notes.join(" ")} />
        )}
      </Group>
      {lines.map(({ key, outcome, words }) => {
        const { color, icon: Picture } = STATUS_LOOKS[outcome];
        const style = {
          background: `var(--mantine-color-${color}-light)`,
          color: `var(--mantine-color-${color}-light-color)`,
        };
        return (
          <span key={key} className={classes.ticks} style={style}>
            <Picture size={11} stroke={2.4} />
            <span className={classes.words}>{words}</span>
          </span>
        );
      })}
      {day.exception && (
        <Text span size="xs" c="dimmed" px={5} ta="left">
          <span className={classes.words}>{day.exception === "postponed" ? "Postponed" : "Day off"}</span>
        </Text>
      )}
      {day.reach === "beyond" && (
        <Text span size="xs" c="dimmed" px={5}>
          <span className={classes.words}>Choose to see</span>…
        </Text>
      )}
    </span>
  );
}
