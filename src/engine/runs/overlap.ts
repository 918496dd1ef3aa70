// The one place that decides whether a run may be active beside others: at a start, at a tick and at a retry.
import { dueAtOf, isActive, startLatenessMs } from "../../core/run/run.ts";
import { endsBy } from "../../core/run/transition.ts";
import { HOUR, type Instant, SECOND } from "../../core/time/units.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import type { Line, StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import { isObstacle } from "../commit/obstacles.ts";
import { withSubject } from "../subjects/with-subject.ts";
import { advance, assertMayMove, cancelOrExpire, type StartOrder, startRun } from "./move.ts";

const LONGEST_ALLOWANCE_MS = SECOND;
// A shorter step back of the clock is waited out, so that it lets no runs overlap.
const FAR_AHEAD_MS = HOUR;

export type Admission =
  | { run: StoredRun; replacedIds?: string[]; blocker?: undefined }
  | { run?: undefined; replacedIds?: undefined; blocker: StoredRun };

/** Asks ahead for what `admit` will need. */
export function expectToAdmit(
  batch: Batch,
  { workspaceId, id: automationId, version }: Pick<StoredAutomation, "workspaceId" | "id" | "version">,
  key: string | null,
  isTick = false,
): void {
  const line = { workspaceId, automationId, key };
  const live = batch.catalog.expectVersion(automationId, version as number);
  if (key !== null) batch.backlog.expect({ workspaceId, automationId, key });
  if ((live && live.overlap !== "allow") || (isTick && key !== null)) batch.lines.expect(line);
  if (isTick && key === null) batch.lines.expectAutomation(automationId);
}

/** Starts a run, unless another is in its way. `aloneAt` is the time of a tick that allows no other run of its schedule. */
export function admit(batch: Batch, automation: StoredAutomation, given: StartOrder, aloneAt?: Instant): Admission {
  const { key, trigger } = given;
  const line = { workspaceId: automation.workspaceId, automationId: automation.id, key };
  expectToAdmit(batch, automation, key);
  const { overlap } = batch.catalog.liveVersion(automation);
  const order = withSubject(batch, automation, given);
  if (key !== null) batch.backlog.assertNoneBefore({ ...line, key }, batch.moment);
  // One that fails at once must touch no other.
  const failsAtOnce = order.error !== undefined || (trigger.type === "event" && key === null);
  if (failsAtOnce || trigger.backfill !== undefined) return { run: startRun(batch, automation, order) };

  let blocker = aloneAt === undefined ? undefined : findBlocker(batch, rivalsOfTick(batch, line), aloneAt);
  if (overlap === "skip")
    blocker ??= findBlocker(batch, idsIn(batch, line), trigger.type === "schedule" ? trigger.scheduledAt : batch.now);
  if (blocker) return { blocker };
  if (overlap === "replace") return replace(batch, automation, order, line);
  const isHeld = overlap === "queue" && !idsIn(batch, line).next().done;
  return { run: startRun(batch, automation, isHeld ? { ...order, isHeld } : order) };
}

/** The id of a run that keeps an ended one from being retried. An old run neither replaces a newer one nor queues again. */
export function rivalOfRetry(batch: Batch, automation: StoredAutomation, run: StoredRun): string | undefined {
  const { trigger, overlap } = batch.catalog.liveVersion(automation);
  if (run.trigger.backfill !== undefined) return undefined;
  if (run.trigger.type === "schedule" && "overlap" in trigger && trigger.overlap === "skip")
    return rivalsOfTick(batch, run).next().value;
  return overlap === "allow" ? undefined : idsIn(batch, run).next().value;
}

/** A keyed schedule minds only the runs with its key. */
function rivalsOfTick(batch: Batch, line: Line): Generator<string> {
  return line.key === null ? batch.lines.idsOfAutomation(line.automationId) : idsIn(batch, line);
}

function* idsIn({ lines }: Batch, line: Line): Generator<string> {
  yield* lines.ids(line, "going");
  yield* lines.ids(line, "held");
}

function replace(batch: Batch, automation: StoredAutomation, order: StartOrder, line: Line): Admission {
  const { lines, runs } = batch;
  // The held ones end first, so that none is let go only to be cancelled.
  const ids = [...lines.ids(line, "held"), ...lines.ids(line, "going")];
  for (const each of ids) runs.expect(each);
  const id = batch.newId("run");
  const replacedIds: string[] = [];
  let obstacle: unknown;
  for (const run of lines.runs(ids)) {
    try {
      if (cancelOrExpire(batch, run, { reason: "replaced", id }).status === "cancelled") replacedIds.push(run.id);
    } catch (error) {
      // Going on lets the others ask for what they need in the same round trip.
      if (!isObstacle(error)) throw error;
      obstacle ??= error;
    }
  }
  if (obstacle) throw obstacle;
  return { run: startRun(batch, automation, Object.assign({}, order, { id })), replacedIds };
}

/** The first of some active runs that keeps a run due at an instant from starting. */
function findBlocker(batch: Batch, ids: Iterable<string>, at: Instant): StoredRun | undefined {
  for (const found of batch.lines.runs(ids)) {
    assertMayMove(batch, found);
    // Whether the dispatcher came first must make no difference.
    const isOverdue = found.leaseUntil === null && (dueAtOf(found) as Instant) <= batch.now;
    const run = isOverdue ? advance(batch, found, { type: "timer" }) : found;
    if (isActive(run) && !isStranded(run, batch.now) && !isAboutToEnd(batch, run, at)) return run;
  }
  return undefined;
}

/** It began while the clock was far ahead, and does nothing until that time has truly come. */
function isStranded(run: StoredRun, now: Instant): boolean {
  return run.acceptedAt > now + FAR_AHEAD_MS && (run.status === "waiting" || run.progress.step === null);
}

/** A run that started some milliseconds after its own tick ends as much later. That must not cost the next tick. */
function isAboutToEnd(batch: Batch, run: StoredRun, at: Instant): boolean {
  const by = at + Math.min(startLatenessMs(run), LONGEST_ALLOWANCE_MS);
  if (run.deadline <= Math.max(by, batch.now)) return true;
  return run.status === "waiting" && (dueAtOf(run) as Instant) <= by && endsBy(run, by, batch.catalog.contextOf(run));
}
