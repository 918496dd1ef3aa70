import type { DaysOff } from "../days/days-off.ts";
import { startOfDay } from "../time/calendar.ts";
import { DAY, type Instant, type WallTime } from "../time/units.ts";
import { ZONE_DATA_VERSION } from "../time/zone.ts";
import { periodOf, startOfPeriod } from "./cycle.ts";
import { type Backlog, firstDayOn, firstDue, movedTo, type Span, spansDueOn, spansPostponedTo } from "./due.ts";
import { gapsIn } from "./gaps.ts";
import { startOf } from "./jitter.ts";
import { firstMatch } from "./match.ts";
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
  /** Occurrences after `from` that had their turn before the clock was set back. The log may not keep them for long. */
  passed?: Instant[];
  /** The first gap up to `next` that the tick log does not explain yet. */
  gapAt?: Instant | undefined;
}

/** When the run for the next tick is to start. */
export function startDueAt(plan: Plan | null): Instant | null {
  return plan?.startsAt ?? plan?.next ?? null;
}

/** With the first gap from an instant on. */
export function withGapFrom(timetable: Timetable, { gapAt: _logged, ...plan }: Plan, from: Instant): Plan {
  // Without an end, a schedule that has no next occurrence never had one to miss.
  const last = plan.next ?? timetable.endsAt ?? from - 1;
  const [gap] = from <= last ? gapsIn(underPlan(timetable, plan), { from, to: last + 1 }, 1) : [];
  return gap ? { ...plan, gapAt: gap.at } : plan;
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
    if (zone.wallTimeAt(at) > doneUntil && !plan.passed?.includes(at)) return pointedAt(timetable, at, plan);
  }
  return pointedAt(timetable, null, plan);
}

/** After a change to a calendar. A day that is freed brings back no time that has passed. */
export function replanForDays(before: Timetable, after: Timetable, plan: Plan, now: Instant): Plan {
  const from = Math.max(plan.from, Math.min(now, plan.next ?? now));
  const stranded = plan.next === null ? [] : strandedSpans(underPlan(before, plan), after, plan.next, from);
  const { settled = null, owed = [] } = plan.backlog ?? {};
  const backlog = after.businessDay
    ? { backlog: oncePerMonth(before, after, plan.next, from) }
    : stranded.length > 0 && { backlog: { settled, owed: [...owed, ...stranded] } };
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
    return landing < promised && start < end ? [movedTo(before, { ...span, to: date + end }, promised)] : [];
  });
  return withoutRepeats(spans);
}

/** A change can move this month's business day out of the past, or into it. The month still has one tick. */
function oncePerMonth(before: Timetable, after: Timetable, next: Instant | null, from: Instant): Backlog {
  const { zone, daysOff } = after;
  const present = zone.wallTimeAt(from);
  const month = periodOf("month", present);
  const [start, end] = [startOfPeriod("month", month), startOfPeriod("month", month + 1)];
  const promised = next === null ? end : zone.wallTimeAt(next);
  const open = { settled: null, owed: [] };
  if (promised >= end) return firstMatch(before, start, end) === undefined ? open : { ...open, settled: end - 1 };
  if ((firstMatch(after, start, end) ?? end) >= present) return open;
  const date = firstDayOn(daysOff as DaysOff, startOfDay(promised));
  return { settled: end - 1, owed: [{ from: date, to: date + DAY }] };
}

function backlogAfter(timetable: Timetable, lastWall: WallTime): Backlog {
  // A tick that was shifted stands for the times just before the one that the clock shows.
  const isShifted = timetable.shiftsSkipped && firstDue(timetable, lastWall, lastWall + 1) === undefined;
  const settled = isShifted ? lastWall - 1 : lastWall;
  const date = startOfDay(settled);
  const later = timetable.backlog?.owed.filter(({ from }) => from >= date + DAY) ?? [];
  return { settled, owed: withoutRepeats([...spansDueOn(timetable, date), ...later]) };
}

function withoutRepeats(spans: Span[]): Span[] {
  return [...new Map(spans.map((span) => [`${span.from} ${span.to} ${span.source}`, span])).values()];
}

function pointedAt(
  timetable: Timetable,
  next: Instant | null,
  rest: Pick<Plan, "from" | "lastWall" | "backlog" | "passed">,
): Plan {
  const { from, lastWall, backlog, passed } = rest;
  // A release can bring other holidays. Such a plan never passes for current, so each start computes it again.
  const zoneData = timetable.daysOff?.exceptions.regions.length
    ? `${ZONE_DATA_VERSION} with holidays`
    : ZONE_DATA_VERSION;
  const plan = withGapFrom(
    timetable,
    { next, from, lastWall, zoneData, ...(backlog && { backlog }), ...(passed && { passed }) },
    from,
  );
  return timetable.jitter && next !== null ? { ...plan, startsAt: startOf(underPlan(timetable, plan), next) } : plan;
}
