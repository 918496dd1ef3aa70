import { startOfDay } from "../time/calendar.ts";
import { DAY, type Instant, type WallTime } from "../time/units.ts";
import { ZONE_DATA_VERSION } from "../time/zone.ts";
import { type Backlog, firstDayOn, firstDue, type Span, spansDueOn, spansPostponedTo } from "./due.ts";
import { startOf } from "./jitter.ts";
import { firstOccurrence, occurrencesFrom, type Timetable } from "./occurrences.ts";
import type { DueTicks } from "./tick.ts";

/** An active schedule's cursor, with what is needed to compute it again under other zone rules. */
export interface Plan {
  next: Instant | null;
  /** When the run for `next` is to start, if the schedule has jitter. */
  startsAt?: Instant;
  /** Nothing earlier may run: it was decided already, or came before activation. */
  from: Instant;
  /** What the clock showed at the last tick, which was just before `from`. */
  lastWall: WallTime | null;
  zoneData: string;
  backlog?: Backlog;
}

/** For a timetable that follows a plan, so that it postpones nothing that has had its turn. */
export function underPlan<Table extends Timetable>(timetable: Table, plan: Plan | null): Table {
  return plan?.backlog ? { ...timetable, backlog: plan.backlog } : timetable;
}

export function planFrom(timetable: Timetable, now: Instant): Plan {
  return pointedAt(timetable, firstOccurrence(timetable, now), { from: now, lastWall: null });
}

export function planAfter(timetable: Timetable, { latest, next }: DueTicks): Plan {
  const lastWall = timetable.zone.wallTimeAt(latest);
  const backlog = timetable.postpones && { backlog: backlogAfter(timetable, lastWall) };
  return pointedAt(timetable, next, { from: latest + 1, lastWall, ...backlog });
}

/** If the new rules put the clock back at the last tick, the local times up to that tick's have had their turn. */
export function replan(timetable: Timetable, plan: Plan): Plan {
  const { zone } = timetable;
  const { from, lastWall } = plan;
  const doneUntil = lastWall !== null && zone.wallTimeAt(from - 1) < lastWall ? lastWall : Number.NEGATIVE_INFINITY;
  for (const at of occurrencesFrom(underPlan(timetable, plan), from)) {
    if (zone.wallTimeAt(at) > doneUntil) return pointedAt(timetable, at, plan);
  }
  return pointedAt(timetable, null, plan);
}

/** After a change to a calendar. A day that is freed brings back no time that has passed. */
export function replanForDays(before: Timetable, after: Timetable, plan: Plan, now: Instant): Plan {
  const from = Math.max(plan.from, Math.min(now, plan.next ?? now));
  const stranded = plan.next === null ? [] : strandedSpans(underPlan(before, plan), after, plan.next, from);
  const { settled = null, owed = [] } = plan.backlog ?? {};
  const backlog = stranded.length > 0 && { backlog: { settled, owed: [...owed, ...stranded] } };
  // It moves on with `from`, or a clock change since the last tick would pass for a change of the zone's rules.
  const { zone } = after;
  const lastWall = plan.lastWall === zone.wallTimeAt(plan.from - 1) ? zone.wallTimeAt(from - 1) : plan.lastWall;
  return replan(after, { ...plan, from, lastWall, ...backlog });
}

/** Postponed times that the change would put back into the past, and so lose. They keep the day that they were given. */
function strandedSpans(before: Timetable, { daysOff, zone }: Timetable, next: Instant, from: Instant): Span[] {
  if (!before.postpones || daysOff === undefined) return [];
  const [promised, present] = [startOfDay(zone.wallTimeAt(next)), zone.wallTimeAt(from)];
  const spans = spansPostponedTo(before, promised).flatMap((span) => {
    const date = startOfDay(span.from);
    const landing = firstDayOn(daysOff, date);
    const [start, end] = [span.from - date, Math.min(span.to - date, present - landing)];
    return landing < promised && start < end ? [{ from: promised + start, to: promised + end }] : [];
  });
  return withoutRepeats(spans);
}

function backlogAfter(timetable: Timetable, lastWall: WallTime): Backlog {
  // A tick that was shifted stands for the times just before the one that the clock shows.
  const settled = firstDue(timetable, lastWall, lastWall + 1) === undefined ? lastWall - 1 : lastWall;
  const date = startOfDay(settled);
  const later = timetable.backlog?.owed.filter(({ from }) => from >= date + DAY) ?? [];
  return { settled, owed: withoutRepeats([...spansDueOn(timetable, date), ...later]) };
}

function withoutRepeats(spans: Span[]): Span[] {
  return [...new Map(spans.map((span) => [`${span.from} ${span.to}`, span])).values()];
}

function pointedAt(
  timetable: Timetable,
  next: Instant | null,
  rest: Pick<Plan, "from" | "lastWall" | "backlog">,
): Plan {
  const { from, lastWall, backlog } = rest;
  // A release can bring other holidays. Such a plan never passes for current, so each start computes it again.
  const zoneData = timetable.daysOff?.exceptions.regions.length
    ? `${ZONE_DATA_VERSION} with holidays`
    : ZONE_DATA_VERSION;
  const plan: Plan = { next, from, lastWall, zoneData, ...(backlog && { backlog }) };
  return timetable.jitter && next !== null ? { ...plan, startsAt: startOf(underPlan(timetable, plan), next) } : plan;
}
