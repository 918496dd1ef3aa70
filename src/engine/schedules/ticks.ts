// Decides on one schedule's due ticks. A tick's run, its log entry and the schedule's new cursor are one write.
import { OWN_EVENTS } from "../../core/event/event.ts";
import type { Json } from "../../core/json.ts";
import type { RunTrigger } from "../../core/run/run.ts";
import { gapsIn } from "../../core/schedule/gaps.ts";
import { startOf } from "../../core/schedule/jitter.ts";
import { firstOccurrence } from "../../core/schedule/occurrences.ts";
import { type Plan, planAfter, replan, startDueAt, withGapFrom } from "../../core/schedule/plan.ts";
import { whyMoved } from "../../core/schedule/reasons.ts";
import type { Schedule } from "../../core/schedule/schedule.ts";
import type { TickOutcome } from "../../core/schedule/tick.ts";
import { type DueTicks, outcomeOf, sortDueTicks } from "../../core/schedule/tick.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import type { Instant } from "../../core/time/units.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import type { StoredTick } from "../../store/ticks.ts";
import type { Batch } from "../commit/batch.ts";
import { ownEvent } from "../events/outbox.ts";
import { admit } from "../runs/overlap.ts";
import { withSubject } from "../subjects/with-subject.ts";
import { logEntry, missedTicks, undecidedPart } from "./tick-log.ts";

/** After a long outage, the log explains no more days than these. */
const MOST_GAPS = 100;

export interface Decision {
  plan: Plan;
  ticks: StoredTick[];
}

/** An automation's own schedule, or that of one key. */
export interface DueSchedule {
  automation: StoredAutomation;
  key: string | null;
  subject?: string | undefined;
  data: Json;
  /** Under its plan. */
  schedule: Schedule;
  plan: Plan;
  /** Its latest entry in the tick log. */
  loggedUpTo: Instant | null;
}

/** `upSince` is when the last outage ended. */
export function decideTicks(batch: Batch, due: DueSchedule, upSince: Instant): Decision {
  const { now } = batch;
  const { schedule, plan, key } = due;
  // A plan can be older than its days: a node with other holidays may have made it.
  if (schedule.daysOff && plan.next !== null && firstOccurrence(schedule, plan.next) !== plan.next)
    return { plan: replan(schedule, plan), ticks: [] };
  const gapsFrom = plan.gapAt ?? plan.next ?? now;
  const gaps = gapsFrom <= now ? gapsIn(schedule, { from: gapsFrom, to: now + 1 }, MOST_GAPS) : [];
  const decided = (startDueAt(plan) ?? Infinity) <= now ? decideDue(batch, due, upSince) : { plan, ticks: [] };
  if (gaps.length === 0 && (decided.plan.gapAt ?? Infinity) > now) return decided;
  const explained = gaps.map(({ outcome, at, reason }) => logEntry({ key, at, outcome, reason, decidedAt: now }));
  return {
    plan: withGapFrom(schedule, decided.plan, Math.max(now + 1, gaps.at(-1)?.end ?? now)),
    ticks: [...decided.ticks, ...explained],
  };
}

function decideDue(batch: Batch, due: DueSchedule, upSince: Instant): Decision {
  const { now, reader } = batch;
  const { automation, key, schedule, plan, loggedUpTo } = due;
  const source = { automationId: automation.id, key };
  const sorted = sortDueTicks(schedule, plan.next as Instant, now, upSince);
  // After the clock was set back, a schedule can meet occurrences that have had their turn.
  const isNew = (at: Instant): boolean => loggedUpTo === null || at > loggedUpTo;
  const name = `${automation.id} ${key}`;
  const { missed: stretch, candidate } = sorted;
  const missed =
    stretch && !isNew(stretch.at)
      ? reader.get(`missed ${stretch.until} ${name}`, ({ ticks }) => undecidedPart(ticks, source, schedule, stretch))
      : stretch;
  const decided = missed ? [missedTicks(key, missed, now)] : [];
  if (candidate) {
    const { at } = candidate;
    if (isNew(at) || !reader.get(`tick ${at} ${name}`, ({ ticks }) => ticks.has(source, at)))
      decided.push(startOrSkip(batch, due, candidate, sorted.next));
  }
  for (const tick of decided) report(batch, due, tick);
  return { plan: planAfter(schedule, sorted), ticks: decided };
}

function startOrSkip(
  batch: Batch,
  { automation, key, subject, data, schedule }: DueSchedule,
  { at, isCatchUp }: NonNullable<DueTicks["candidate"]>,
  nextAt: Instant | null,
): StoredTick {
  const trigger: RunTrigger = { type: "schedule", data, scheduledAt: at };
  if (key !== null) trigger.nextAt = nextAt;
  const aloneAt = schedule.overlap === "skip" ? startOf(schedule, at) : undefined;
  const { run, blocker } = admit(batch, automation, { key, subject, trigger, idempotency: null }, aloneAt);
  return logEntry({
    key,
    at,
    outcome: blocker ? "overlap" : outcomeOf(schedule, isCatchUp, false),
    runId: run?.id ?? null,
    blockedBy: blocker?.id ?? null,
    reason: whyMoved(schedule, at) ?? null,
    decidedAt: batch.now,
  });
}

function report(batch: Batch, due: DueSchedule, tick: StoredTick): void {
  const { automation } = due;
  const { key, at, outcome, until, runId, blockedBy } = tick;
  batch.afterCommit(() => batch.environment.observer.tickDecided(outcome as TickOutcome));
  if (runId !== null) return;
  const trigger: RunTrigger = { type: "schedule", data: due.data, scheduledAt: at };
  const { subject } = withSubject(batch, automation, { key, subject: due.subject, trigger });
  const data = { at: formatInstant(at), outcome, until: formatInstant(until), blocked_by: blockedBy };
  batch.events.emit({
    ...ownEvent(OWN_EVENTS.tickSkipped, automation, key === null ? data : { ...data, key }),
    subject,
  });
}
