// What the tick log says of the days of a month that have begun.

import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { TickView } from "../../../src/contract/ticks.ts";
import { LIMITS } from "../../../src/core/limits.ts";
import type { LoggedOutcome } from "../../../src/core/schedule/tick.ts";
import { formatInstant } from "../../../src/core/time/timestamp.ts";
import type { Instant, Period, WallTime } from "../../../src/core/time/units.ts";
import { DAY } from "../../../src/core/time/units.ts";
import type { Zone } from "../../../src/core/time/zone.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { monthOf } from "./outlook.ts";

/** The newest first. A busier month's earlier days are loaded one at a time, when they are chosen. */
const MOST_PAGES = 3;

export interface Logged {
  ticks: { at: Instant; outcome: LoggedOutcome }[];
  isDayOff: boolean;
  hasOutage: boolean;
  hasPause: boolean;
}

/** By date, for the days whose entries are all known. */
export function useLoggedDays(
  name: string | undefined,
  month: WallTime,
  zone: Zone,
  now: Instant,
): Map<WallTime, Logged> {
  const period = { from: zone.instantOf(month), to: Math.min(now, zone.instantOf(monthOf(month, 1))) };
  const { data } = useQuery({
    queryKey: [...keys.ticks(name ?? ""), "month", period],
    queryFn: () => readLog(name as string, period),
    enabled: name !== undefined && period.from < period.to,
  });
  return useMemo(() => {
    const days = new Map<WallTime, Logged>();
    for (let date = month; data && date < monthOf(month, 1) && zone.instantOf(date) < now; date += DAY) {
      const [from, to] = [zone.instantOf(date), zone.instantOf(date + DAY)];
      if (from >= data.knownFrom) days.set(date, loggedIn(data.entries, { from, to }));
    }
    return days;
  }, [data, month, zone, now]);
}

async function readLog(name: string, { from, to }: Period): Promise<{ entries: TickView[]; knownFrom: Instant }> {
  const asked = { from: formatInstant(from), to: formatInstant(to), limit: LIMITS.pageSize };
  const entries = await readStretchesInto(name, from);
  let cursor: string | undefined;
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const page = await api.listTicks(name, { ...asked, cursor });
    entries.push(...page.data);
    if (page.next_cursor === null) return { entries, knownFrom: from };
    cursor = page.next_cursor;
  }
  return { entries, knownFrom: Date.parse(entries.at(-1)?.at as string) + 1 };
}

/** The pauses and outages that began before an instant, and lasted until it. */
export async function readStretchesInto(name: string, instant: Instant): Promise<TickView[]> {
  const { data } = await api.listTicks(name, { to: formatInstant(instant), limit: 100 });
  return data.filter((entry) => endOf(entry) >= instant);
}

function endOf({ at, until, outcome }: TickView): Instant {
  return until === null && outcome === "paused" ? Number.POSITIVE_INFINITY : Date.parse(until ?? at);
}

function loggedIn(entries: TickView[], { from, to }: Period): Logged {
  const touching = entries.filter((entry) => Date.parse(entry.at) < to && endOf(entry) >= from);
  const isStretch = ({ at, until, outcome }: TickView): boolean =>
    outcome === "paused" || (until !== null && until !== at);
  const single = touching.filter((entry) => !isStretch(entry) && entry.outcome !== "day_off");
  return {
    ticks: single.map(({ at, outcome }) => ({ at: Date.parse(at), outcome })).reverse(),
    isDayOff: touching.some(({ outcome }) => outcome === "day_off"),
    hasOutage: touching.some((entry) => entry.outcome === "missed" && isStretch(entry)),
    hasPause: touching.some(({ outcome }) => outcome === "paused"),
  };
}
