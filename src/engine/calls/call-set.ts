import { sizeOf } from "../../core/json.ts";
import { kindOfOutcome, outcomeOf, recount } from "../../core/run/children.ts";
import type { ListPart } from "../../core/run/lists.ts";
import type { CallRef } from "../../core/run/run.ts";
import type { Call, CountedItem, ItemOutcome, ItemRef, NoticePage } from "../../store/calls.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Transaction } from "../../store/store.ts";
import type { Batch } from "../commit/batch.ts";
import { callLock } from "../commit/locks.ts";
import type { Lookup } from "../commit/reader.ts";
import { isDue, isOpen } from "./standing.ts";

/** One batch's view of calls. A call is changed only under its lock. */
export class CallSet {
  readonly #batch: Batch;
  readonly #stored: Lookup<CallRef, Call | undefined>;
  readonly #stopping: Lookup<CallRef, boolean>;
  readonly #notices: Lookup<CallRef & { limit: number }, NoticePage>;
  readonly #parts: Lookup<ItemRef, ListPart | undefined>;
  readonly #changed = new Map<string, Call>();
  readonly #outcomes = new Map<string, ItemOutcome>();
  readonly #told: ItemOutcome[] = [];
  readonly #counted: number[] = [];

  constructor(batch: Batch) {
    const { reader } = batch;
    this.#batch = batch;
    this.#stored = reader.lookup(callId, ({ calls }, refs) => calls.findEach(refs));
    this.#stopping = reader.lookup(callId, ({ calls }, refs) => calls.areStopping(refs));
    this.#notices = reader.lookup<CallRef & { limit: number }, NoticePage>(callId, ({ calls }, queries) =>
      calls.notices(queries),
    );
    this.#parts = reader.lookup(itemId, ({ lists }, items) => lists.partsWith(items));
  }

  get hasChanges(): boolean {
    return this.#changed.size + this.#told.length + this.#counted.length > 0;
  }

  /** Locks the call, and gives it as it is now. Undefined if its run has been removed. */
  take(ref: CallRef): Call | undefined {
    const changed = this.#changed.get(callId(ref));
    if (changed) return changed;
    this.#stored.want(ref);
    this.#batch.locks.hold([callLock(ref.runId)]);
    return this.#stored.get(ref);
  }

  put(call: Call): void {
    this.#batch.journal.set(this.#changed, callId(call), call);
  }

  /** For a call that has been taken. */
  update(ref: CallRef, changes: Partial<Call>): void {
    this.put(Object.assign({}, this.take(ref), changes));
  }

  expectStopping(ref: CallRef): void {
    if (!this.#changed.has(callId(ref))) this.#stopping.want(ref);
  }

  /** It takes no lock, so that the children of one call move side by side. */
  isStopping(ref: CallRef): boolean {
    return this.#changed.get(callId(ref))?.isStopping ?? this.#stopping.get(ref);
  }

  /** Locks the call, and removes the notices that it gives. */
  takeNotices(ref: CallRef, limit: number): NoticePage {
    const query = { ...ref, limit };
    this.#notices.want(query);
    this.take(ref);
    const page = this.#notices.get(query);
    for (const { seq } of page.notices) this.#batch.journal.push(this.#counted, seq);
    return page;
  }

  partWith(item: ItemRef): ListPart {
    return this.#parts.get(item) as ListPart;
  }

  /** A child has ended, or is active again. */
  tell(parent: ItemRef, child: StoredRun): void {
    const { runId, position, index } = parent;
    this.#batch.journal.push(this.#told, { runId, position, index, childId: child.id, outcome: outcomeOf(child) });
  }

  /** `stored` is how the item was counted before this batch, if at all. */
  count(item: ItemOutcome, stored: CountedItem | undefined): void {
    const { tally, size, hasEach } = this.take(item) as Call;
    const { childId, outcome } = item;
    const earlier = this.#outcomes.get(itemId(item))?.outcome;
    const before = earlier ? { kind: kindOfOutcome(earlier), size: sizeOf(earlier) } : stored;
    this.#batch.journal.set(this.#outcomes, itemId(item), item);
    this.update(item, {
      tally: recount(tally, before?.kind, kindOfOutcome(outcome)),
      size: size - (before?.size ?? 0) + sizeOf(outcome),
      only: hasEach ? undefined : { runId: childId, outcome },
    });
  }

  async write({ calls }: Transaction): Promise<void> {
    if (!this.hasChanges) return;
    await calls.save({
      calls: [...this.#changed.values()].map((call) => ({ call, isOpen: isOpen(call), isDue: isDue(call) })),
      outcomes: [...this.#outcomes.values()],
      notices: this.#told,
      counted: this.#counted,
    });
  }
}

function callId({ runId, position }: CallRef): string {
  return `${runId} ${position}`;
}

function itemId({ runId, position, index }: ItemRef): string {
  return `${runId} ${position} ${index}`;
}
