import { isDeepStrictEqual } from "node:util";
import { keyOf } from "../endpoints.ts";
import { isAction } from "../history.ts";
import { demand } from "./demand.ts";

/**
 * An upgrade keeps a run's step, wake time and attempts. An action that begins after it, or is retried by hand, has
 * the new content, and has another key just if other content was attempted before.
 */
export class Upgrades {
  #world;

  constructor(world) {
    this.#world = world;
  }

  runChanged({ run, before, state, records }, { now }) {
    if (before && before.version !== state.version) this.#checkKept(run, before, state, now);
    for (const { record, step, earlier } of records) {
      if (!isAction(record) || record.attempts.length === 0) continue;
      const isRetried = before && ["failed", "cancelled"].includes(before.status) && state.status !== before.status;
      if (earlier?.attempts.length > 0 && !(isRetried && before.leaseUntil === null)) continue;
      const serial = step.json?.serial ?? step.text?.split(" ")[3];
      const sent = record.input.json?.serial ?? record.input.text?.split(" ")[1];
      demand(sent === serial, () => `${run.id} sends the content ${sent} at ${record.id}, not ${serial}.`);
      const superseded = run.steps.findLast((each) => each.isSuperseded && each.id === record.id);
      const isFirstKey = keyOf(record.input) === `${run.id}:${record.id}`;
      demand(isFirstKey === !superseded, () => `${run.id} has the key ${keyOf(record.input)} at ${record.id}.`);
      if (superseded) this.#world.note("action sent anew after an upgrade");
    }
  }

  #checkKept(run, before, state, now) {
    const [was, is] = [before.progress.step, state.progress.step];
    this.#world.note(before.leaseUntil === null ? `${before.status} run upgraded` : "run upgraded during an attempt");
    // One that was due goes on at once.
    if (was === null || (was.heldUntil ?? was.wakeAt ?? Infinity) <= now) return;
    const facts = (run, step) => [run.status, run.key, run.deadline, step?.id, step?.wakeAt, step?.attempts];
    demand(
      isDeepStrictEqual(facts(before, was), facts(state, is)),
      () => `The upgrade of ${run.id} has changed its step.`,
    );
  }
}
