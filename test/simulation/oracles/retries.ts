import { HOUR, SECOND } from "../../../src/core/time/units.ts";
import { msOf } from "../definitions.ts";
import { isAction } from "../history.ts";
import { demand } from "./demand.ts";
import { Timetable } from "./timetable.ts";

/** An action makes as many attempts as it asks for. By default it goes on for an hour, or to the next occurrence. */
export class Retries {
  #world;

  constructor(world) {
    this.#world = world;
  }

  runChanged({ run, records }, { now }) {
    for (const { record, step, earlier } of records) {
      if (!isAction(record) || step.poll || record.attempts.length === 0) continue;
      const counted = record.attempts.slice(record.attemptsForgiven);
      const failed = counted.filter(({ status }) => status === "failed");
      const name = `${run.id} at ${record.id}, with ${failed.length} failures,`;
      const mayPass = record.error?.code === "timeout" || /answered (500|429)/.test(record.error?.message);
      const hasGivenUp = record.status === "failed" && earlier?.status !== "failed" && mayPass;
      if (step.retry.attempts !== undefined) {
        demand(failed.length <= step.retry.attempts, () => `${name} made too many attempts.`);
        demand(!hasGivenUp || failed.length === step.retry.attempts, () => `${name} gave up too soon.`);
        continue;
      }
      const unknown = failed.filter(({ error }) => error.code === "timeout").length;
      demand(unknown <= 5, () => `${name} made ${unknown} attempts of unknown outcome.`);
      if (failed.length < 5) demand(!hasGivenUp, () => `${name} gave up too soon.`);
      else if (unknown < 5) this.#checkPeriod({ run, record, step, earlier, counted, name, hasGivenUp }, now);
    }
  }

  #checkPeriod({ run, record, step, earlier, counted, name, hasGivenUp }, now) {
    const [{ startedAt }, ...later] = counted;
    const endsAt = later.reduce((end, { heldMs = 0 }) => end + heldMs, startedAt + HOUR);
    const { type, backfill, nextAt } = run.state.trigger;
    const isScheduled = type === "schedule" && !backfill && nextAt === undefined;
    // Which days a calendar removed when the attempt was planned is not known here.
    if (isScheduled && run.definition.trigger.except) return;
    const ofKey = type === "schedule" && nextAt > startedAt ? nextAt : Number.POSITIVE_INFINITY;
    const occurrence = isScheduled ? new Timetable(run.definition).from(startedAt + 1) : ofKey;
    const lastStart = occurrence - msOf(step.timeout);
    if (hasGivenUp) {
      const askedMs = Math.max(msOf(step.retry.backoff), Number(record.output?.headers["retry-after"] ?? 0) * SECOND);
      const isInTheWay = now + askedMs + 2 * SECOND > lastStart;
      demand(now >= endsAt || isInTheWay, () => `${name} gave up ${endsAt - now} ms early.`);
      this.#world.note(now >= endsAt ? "retries ended after an hour" : "retries ended for an occurrence");
    } else if (record.status === "waiting" && earlier?.status === "running" && counted.at(-1).status === "failed") {
      demand(now < endsAt && record.wakeAt < lastStart, () => `${name} plans an attempt that is too late.`);
    }
  }
}
