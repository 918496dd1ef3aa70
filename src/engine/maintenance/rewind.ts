// Brings back to the present what a clock that was ahead has left in the future. Wake times stay, since the clock
// may as well be wrong now, and a run that had been moved back would expire when it is put right.
import { LEASE_MS } from "../../core/run/attempts.ts";
import { attemptInFlight } from "../../core/run/run.ts";
import { SLACK_MS } from "../../core/schedule/keyed-plan.ts";
import { occurrencesFrom } from "../../core/schedule/occurrences.ts";
import { type Plan, planFrom } from "../../core/schedule/plan.ts";
import type { Schedule } from "../../core/schedule/schedule.ts";
import { ticksBefore } from "../../core/schedule/tick.ts";
import type { Instant } from "../../core/time/units.ts";
import type { Marks, StoredAutomation } from "../../store/automations.ts";
import { type Store, StoreUnavailable, type Transaction } from "../../store/store.ts";
import type { TickReads } from "../../store/ticks.ts";
import type { VersionCache } from "../automations/versions.ts";
import type { Clock } from "../clock.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import type { Environment } from "../environment.ts";
import { CalendarLoader } from "../resources/calendar-loader.ts";
import { advance } from "../runs/move.ts";
import { BROKEN_RETRY_MS, liveSchedule, withPlan } from "../schedules/planning.ts";

const TICKS_PASSED_OVER = 20;
const LEASES_PER_COMMIT = 200;

type Planned = Pick<StoredAutomation, "plan" | "tickDueAt">;

export function isAhead(marks: Marks, now: Instant): boolean {
  const latest = Math.max(marks.tickedUntil, marks.watchedFrom, marks.actedAt);
  return latest > now + SLACK_MS || isPlannedAhead(marks, now) || isPutOffTooLong(marks, now);
}

function isPlannedAhead({ plan }: Planned, now: Instant): boolean {
  return plan !== null && plan.from > now + SLACK_MS;
}

function isPutOffTooLong({ plan, tickDueAt }: Planned, now: Instant): boolean {
  if (plan?.next == null || tickDueAt === null) return false;
  return tickDueAt > Math.max(plan.startsAt ?? plan.next, now + BROKEN_RETRY_MS + SLACK_MS);
}

/** `noticedAt` is when the clock was found to be right again. Gives how many schedules it has planned anew. */
export async function rewindAutomations(
  transaction: Transaction,
  { clock, log }: Environment,
  cache: VersionCache,
  ids: number[],
  noticedAt: Instant,
): Promise<number> {
  const { automations, ticks, watches } = transaction;
  const found = await automations.findEachForUpdate(await automations.byIds(ids));
  const now = clock.now();
  const since = Math.min(noticedAt, now);
  await watches.rewind(ids, now, now + SLACK_MS);
  await ticks.forgetSkipped(ids, since, now + SLACK_MS);
  const stretches = await ticks.stretchesAcross(ids, since, now + SLACK_MS);
  const [versions, calendars] = [cache.within(automations), new CalendarLoader(transaction)];
  // Without its plan's backlog, which takes the days up to the wrong time as settled.
  const scheduleOf = (automation: StoredAutomation): Promise<Schedule | null> =>
    liveSchedule({ ...automation, plan: null }, versions, calendars).catch((error: unknown) => {
      if (error instanceof StoreUnavailable) throw error;
      log.error({ err: error, automation: automation.name }, "A schedule could not be planned again.");
      return null;
    });

  const planned: StoredAutomation[] = [];
  let replanned = 0;
  for (const automation of found) {
    const at = stretches.get(automation.id);
    const schedule = at !== undefined || isPlannedAhead(automation, now) ? await scheduleOf(automation) : null;
    if (at !== undefined)
      await ticks.shorten(automation.id, (schedule && ticksBefore(schedule, at, since)) ?? { at, until: at });
    if (schedule && isPlannedAhead(automation, now)) {
      planned.push(withPlan(automation, await planAgain(ticks, automation.id, schedule, since)));
      replanned++;
    } else if (isPutOffTooLong(automation, now)) planned.push(withPlan(automation, automation.plan));
  }
  await automations.savePlans(planned);
  return replanned;
}

/** The scheduler passes over ticks that have had their run. Doing so here for the first few shows the true next one. */
async function planAgain(ticks: TickReads, automationId: number, schedule: Schedule, from: Instant): Promise<Plan> {
  const passed: Instant[] = [];
  for (const at of occurrencesFrom(schedule, from)) {
    if (passed.length === TICKS_PASSED_OVER || !(await ticks.has({ automationId, key: null }, at))) break;
    passed.push(at);
  }
  const last = passed.at(-1);
  return last === undefined ? planFrom(schedule, from) : { ...planFrom(schedule, last + 1), from, passed };
}

/** A lease gets its usual length from now. Its holder goes on renewing it, if it lives. */
export async function rewindLeases(store: Store, writer: BatchWriter, clock: Clock): Promise<void> {
  for (;;) {
    const latest = clock.now() + LEASE_MS + SLACK_MS;
    const runs = await store.read.runs.leasedPast(latest, LEASES_PER_COMMIT);
    if (runs.length === 0) return;
    await writer.changeRuns("maintenance", runs, (batch, run) => {
      const attempt = attemptInFlight(run);
      if (attempt) advance(batch, run, { type: "renew", of: attempt });
    });
  }
}
