import type { BelfryClient } from "../../client/client.ts";
import { ApiError } from "../../client/errors.ts";
import type { CalendarView, SavedCalendarView } from "../../contract/calendars.ts";
import { changeBetween, inOrder, type ListedDay } from "../../core/days/calendar.ts";
import { calendarDay, WEEKDAYS } from "../../core/time/calendar.ts";
import { plural } from "../../core/wording.ts";
import { type CalendarFlags, readCalendar } from "../calendar-files.ts";
import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import type { ServerFlags } from "../find-server.ts";
import { invocation } from "../invocation.ts";
import { type Line, report, type Span, styled } from "../output.ts";
import { readAllByName } from "../paging.ts";

interface ImportFlags extends ServerFlags, CalendarFlags {
  add?: boolean;
  yes?: boolean;
  dryRun?: boolean;
}

export async function listCalendars(flags: ServerFlags): Promise<void> {
  const data = await callServer(flags, (client) => readAllByName((query) => client.listCalendars(query)));
  report(flags, { data, next_cursor: null }, () =>
    data.length === 0
      ? [`There are no calendars yet. To add one: ${invocation()} calendars import NAME FILE`]
      : table(
          data.map((each) => [each.name, String(each.day_count), each.first_date ?? "", each.last_date ?? ""]),
          ["name", "days", "first", "last"],
        ),
  );
}

export async function showCalendar(name: string, flags: ServerFlags): Promise<void> {
  const calendar = await callServer(flags, (client) => client.getCalendar(name));
  report(flags, calendar, () =>
    calendar.days.length === 0 ? [`${name} has no days.`] : table(calendar.days.map(dayCells)),
  );
}

export async function readCalendarOnly(file: string, flags: ImportFlags): Promise<void> {
  const read = await readCalendar(file, flags);
  report(flags, read, () => [
    ...table(read.days.map(dayCells)),
    "",
    ...noteLines(read.notes),
    `Read ${plural(read.days.length, "day")}.`,
  ]);
}

/** A calendar that exists is changed only with --yes, so that what was read is seen first. */
export async function importCalendar(name: string, file: string, flags: ImportFlags): Promise<void> {
  const read = await readCalendar(file, flags);
  const before = await callServer(flags, (client) => findCalendar(client, name));
  const days = flags.add ? inOrder([...read.days, ...(before?.days ?? [])]) : read.days;
  const { added, removed } = changeBetween(before?.days ?? [], days);
  const isUnchanged = JSON.stringify(days) === JSON.stringify(before?.days);
  const isUnconfirmed = before !== undefined && !isUnchanged && !flags.yes && !flags.dryRun;
  const guard = before ? { ifMatch: before.etag } : { ifNoneMatch: "*" as const };
  const saved =
    flags.dryRun || isUnconfirmed
      ? undefined
      : await callServer(flags, (client) => client.setCalendar(name, { days }, guard));
  if (isUnconfirmed) process.exitCode = 1;
  const answer = { name, ...read, added, removed, saved: saved !== undefined, replanned: saved?.replanned ?? [] };
  report(flags, answer, () => {
    const news = new Set(added.map(({ date }) => date));
    const rows = [
      ...read.days.map((day) => [news.has(day.date) ? styled("green", "+") : "", ...dayCells(day)]),
      ...removed.map((day) => [styled("red", "-"), ...dayCells(day)]),
    ];
    const counts = `Read ${plural(read.days.length, "day")}: ${added.length} to add, ${removed.length} to remove.`;
    const unsaved = isUnconfirmed ? `Nothing is changed yet. To change ${name}, add --yes.` : "Nothing is changed.";
    return [...table(rows), "", ...noteLines(read.notes), counts, ...(saved ? savedLines(saved) : [unsaved])];
  });
}

export async function deleteCalendar(name: string, flags: ServerFlags): Promise<void> {
  await callServer(flags, (client) => client.deleteCalendar(name));
  report(flags, { name, deleted: true }, () => [`Deleted the calendar ${name}.`]);
}

async function findCalendar(client: BelfryClient, name: string): Promise<CalendarView | undefined> {
  try {
    return await client.getCalendar(name);
  } catch (error) {
    if (error instanceof ApiError && error.failure.code === "calendar_not_found") return undefined;
    throw error;
  }
}

function dayCells({ date, name }: ListedDay): Span[] {
  return [date, styled("dim", WEEKDAYS[calendarDay(Date.parse(date)).weekday]?.slice(0, 3) as string), name];
}

function noteLines(notes: string[]): Line[] {
  return notes.map((note) => [styled("yellow", "note: "), note]);
}

function savedLines({ name, replanned }: SavedCalendarView): Line[] {
  return [
    styled("green", `Saved the calendar ${name}.`),
    ...replanned.map(({ automation, next_occurrence: next }) =>
      next === null
        ? `${automation} has no further occurrence.`
        : `The next occurrence of ${automation} is now ${next}.`,
    ),
  ];
}
