// A call in a preview. The first few children are rehearsed, and the rest are taken to succeed at once.

import { sizeOf } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { CallItem, Calling } from "../steps/call.ts";
import type { Instant } from "../time/units.ts";
import type { CallReport, Outcome } from "./children.ts";
import { emptyTally, kindOfOutcome, outcomeOf, stoppedOutcome } from "./children.ts";
import type { CallRef, Run } from "./run.ts";

/** Gives nothing for a child that the preview does not go into. */
export type ChildRehearser = (item: CallItem, parent: CallRef & { index: number }, at: Instant) => Run | undefined;

export class SupposedCall {
  readonly position: number;
  /** When the parent hears of it, unless it times out before. */
  readonly endsAt: Instant;
  readonly #calling: Calling;
  readonly #children: { runId: string | null; endsAt: Instant; outcome: Outcome }[];

  constructor(ref: CallRef, calling: Calling, items: CallItem[], now: Instant, rehearseChild: ChildRehearser) {
    const slots = Array<Instant>(Math.min(calling.concurrency ?? LIMITS.itemsPreviewed, LIMITS.itemsPreviewed)).fill(
      now,
    );
    this.position = ref.position;
    this.#calling = calling;
    this.#children = items.map((item, index) => {
      const startsAt = Math.min(...slots);
      const run = index < LIMITS.itemsPreviewed ? rehearseChild(item, { ...ref, index }, startsAt) : undefined;
      const endsAt = run?.finishedAt ?? startsAt;
      slots[slots.indexOf(startsAt)] = endsAt;
      const outcome: Outcome = run ? outcomeOf(run) : { key: item.key, status: "succeeded", result: null };
      return { runId: run?.id ?? "run_supposed", endsAt, outcome };
    });
    this.endsAt = calling.waits ? Math.max(...slots) : now;
  }

  outcomesAt(now: Instant): Outcome[] {
    return this.#children.map(({ endsAt, outcome }) => {
      if (!this.#calling.waits) return { key: outcome.key, status: "queued", result: null };
      return endsAt <= now ? outcome : stoppedOutcome(outcome.key);
    });
  }

  reportAt(now: Instant): CallReport {
    const outcomes = this.outcomesAt(now);
    const tally = emptyTally(outcomes.length);
    for (const outcome of outcomes) tally[kindOfOutcome(outcome)]++;
    const only = { runId: this.#children[0]?.runId ?? null, outcome: outcomes[0] as Outcome };
    return { position: this.position, tally, size: sizeOf(outcomes), only: this.#calling.hasEach ? undefined : only };
  }
}
