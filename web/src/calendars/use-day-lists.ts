import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { allPages } from "../../../src/client/all-pages.ts";
import type { CalendarSummaryView } from "../../../src/contract/calendars.ts";
import { toCalendar } from "../../../src/core/days/calendar.ts";
import { type DayLists, dayUsesOfQuestion, namesOf } from "../../../src/core/days/day-lists.ts";
import { type Holidays, loadHolidays } from "../../../src/core/days/holidays.ts";
import { api } from "../api/client.ts";
import { fetchCode } from "../api/fetch-code.ts";
import { keys } from "../api/keys.ts";

const HOW_TO_ADD = "An editor can add it under Calendars.";

function listCalendars(): Promise<CalendarSummaryView[]> {
  return allPages((page) => api.listCalendars(page));
}

export function useCalendars(): UseQueryResult<CalendarSummaryView[]> {
  return useQuery({ queryKey: keys.calendarList, queryFn: listCalendars });
}

/** The holidays are a large download, which starts only once they are needed. */
export function useHolidays(isNeeded: boolean): UseQueryResult<Holidays> {
  return useQuery({
    queryKey: keys.holidays,
    queryFn: () => fetchCode(loadHolidays),
    enabled: isNeeded,
    staleTime: Number.POSITIVE_INFINITY,
  });
}

async function readCalendars(wanted: string[]): Promise<DayLists> {
  const calendarNames = (await listCalendars()).map(({ name }) => name);
  const found = await Promise.all(
    wanted.filter((name) => calendarNames.includes(name)).map((name) => api.getCalendar(name)),
  );
  return { calendarNames, calendars: new Map(found.map(({ name, days }) => [name, toCalendar(days)])) };
}

export interface LoadedDayLists {
  /** As much as has arrived. */
  dayLists: DayLists;
  isComplete: boolean;
  error: unknown;
  refetch(): unknown;
}

/** The holidays and calendars that a definition names, or those that it calls. One that names none loads nothing. */
export function useDayLists(definition: unknown, called?: unknown[]): LoadedDayLists {
  const uses = useMemo(() => dayUsesOfQuestion({ automation: definition, called }), [definition, called]);
  const wanted = namesOf(uses, "calendar");
  const needsHolidays = uses.some(({ kind }) => kind === "holidays");
  const holidays = useHolidays(needsHolidays);
  const calendars = useQuery({
    queryKey: keys.calendarsNamed(wanted),
    queryFn: () => readCalendars(wanted),
    enabled: wanted.length > 0,
    placeholderData: keepPreviousData,
  });
  const dayLists = useMemo(
    () => ({ ...calendars.data, holidays: holidays.data, howToAdd: HOW_TO_ADD }),
    [calendars.data, holidays.data],
  );
  const lacking = [
    ...(needsHolidays && !holidays.data ? [holidays] : []),
    ...(wanted.length > 0 && (!calendars.data || calendars.isPlaceholderData) ? [calendars] : []),
  ];
  return {
    dayLists,
    isComplete: lacking.length === 0,
    error: lacking.find(({ error }) => error)?.error,
    refetch: () => Promise.all(lacking.map(({ refetch }) => refetch())),
  };
}
