import { type KeyboardEvent, type MouseEvent, type ReactNode, useRef, useState } from "react";
import type { Calendar } from "../../../src/core/days/calendar.ts";
import { calendarDay, daysInMonth, MONTHS, midnightOf } from "../../../src/core/time/calendar.ts";
import { formatDate } from "../../../src/core/time/date.ts";
import { DAY, type WallTime } from "../../../src/core/time/units.ts";
import { DAYS_BY_KEY, MONDAY_FIRST } from "../time/week.ts";
import classes from "./calendars.module.css";
import { dateInWords } from "./dates.ts";

interface Props {
  year: number;
  today: WallTime;
  calendar: Calendar;
  /** Missing for one who may only look. */
  onSet: ((dates: WallTime[], isListed: boolean) => void) | undefined;
}

/** One stop for the Tab key, with the arrows to move within it. Shift takes in all days since the last one. */
export function YearView({ year, today, calendar, onSet }: Props): ReactNode {
  const [visited, setVisited] = useState(today);
  const lastSet = useRef<WallTime>(undefined);
  const root = useRef<HTMLDivElement>(null);
  const current = calendarDay(visited).year === year ? visited : midnightOf(year, 1, 1);
  const toggle = (date: WallTime, { shiftKey }: MouseEvent): void => {
    const other = shiftKey ? (lastSet.current ?? date) : date;
    const dates = Array.from(
      { length: Math.abs(date - other) / DAY + 1 },
      (_, index) => Math.min(date, other) + index * DAY,
    );
    lastSet.current = date;
    onSet?.(dates, !calendar.has(date));
  };
  const move = (date: WallTime, event: KeyboardEvent): void => {
    const days = DAYS_BY_KEY[event.key];
    if (days === undefined) return;
    event.preventDefault();
    root.current?.querySelector<HTMLElement>(`[data-date="${date + days * DAY}"]`)?.focus();
  };
  const dayButton = (date: WallTime): ReactNode => {
    const { day, weekday } = calendarDay(date);
    return (
      <button
        key={date}
        type="button"
        className={`${classes.day} mantine-focus-auto`}
        style={day === 1 ? { gridColumnStart: weekday || 7 } : undefined}
        data-date={date}
        data-weekend={weekday % 6 === 0 || undefined}
        title={calendar.get(date) || undefined}
        aria-label={dateInWords(formatDate(date))}
        aria-pressed={calendar.has(date)}
        aria-current={date === today ? "date" : undefined}
        aria-disabled={onSet === undefined}
        tabIndex={date === current ? 0 : -1}
        onFocus={() => setVisited(date)}
        onClick={(event) => toggle(date, event)}
        onKeyDown={(event) => move(date, event)}
      >
        {day}
      </button>
    );
  };
  return (
    <div ref={root} className={classes.year}>
      {MONTHS.map((name, index) => (
        <fieldset key={name} className={classes.month}>
          <legend>{name}</legend>
          {MONDAY_FIRST.map((weekday) => (
            <span key={weekday} className={classes.weekday} aria-hidden>
              {weekday.slice(0, 2)}
            </span>
          ))}
          {Array.from({ length: daysInMonth(year, index + 1) }, (_, day) =>
            dayButton(midnightOf(year, index + 1, day + 1)),
          )}
        </fieldset>
      ))}
    </div>
  );
}
