// A delivery is what one event has yet to do to one automation. It is done in the batch that accepts the event if
// it can be, and stored in the backlog if not. Deliveries with one automation and key form a lane, and keep their order.
import { ANY_KEY, type Delivery, type Lane, NO_KEY, type Position } from "../../store/deliveries.ts";
import type { Transaction } from "../../store/store.ts";
import type { Batch } from "../commit/batch.ts";
import { keyLock, partLock } from "../commit/locks.ts";
import { EventsPending } from "../commit/obstacles.ts";
import type { Lookup } from "../commit/reader.ts";
import type { Task } from "../commit/task.ts";

const DELIVERIES_PER_LOOK = 64;
const BYTES_PER_DELIVERY = 200;

export interface Pending {
  delivery: Delivery;
  isStored: boolean;
  isDone: boolean;
  task: Task | undefined;
}

type Look = Lane & { limit: number };

/** What one batch knows of a lane. */
interface LaneView {
  lock: string;
  /** The two questions about its stored deliveries: for the oldest, and for as many as a batch takes. */
  first: Look;
  page: Look;
  isTaken: boolean;
  added: Pending[];
}

/** One batch's view of the backlog. */
export class Backlog {
  /** What the present task has added, and has to be given tasks. */
  readonly unscheduled: Pending[] = [];
  readonly #batch: Batch;
  readonly #stored: Lookup<Look, Pending[]>;
  /** By automation and key. */
  readonly #views = new Map<number, Map<string, LaneView>>();
  readonly #taken: Pending[] = [];
  readonly #added: Pending[] = [];

  constructor(batch: Batch) {
    this.#batch = batch;
    this.#stored = batch.reader.lookup(
      (look) => look,
      async ({ deliveries }, looks) =>
        (await deliveries.oldest(looks)).map((found) =>
          found.map((delivery) => ({ delivery, isStored: true, isDone: false, task: undefined })),
        ),
    );
  }

  get unfinished(): Delivery[] {
    return this.#added.filter(({ isDone }) => !isDone).map(({ delivery }) => delivery);
  }

  get finished(): Delivery[] {
    return this.#taken.filter(({ isDone }) => isDone).map(({ delivery }) => delivery);
  }

  /** Asks ahead for what `assertNoneBefore` will need. */
  expect(lane: Lane): void {
    const view = this.#viewOf(lane);
    if (lane.key === NO_KEY) this.#stored.want(view.first);
    else {
      this.#batch.locks.want(view.lock);
      this.#stored.want(view.page);
      this.#stored.want(this.#viewOf(lane, ANY_KEY).first);
    }
  }

  /** Takes the key's lock. Throws if a delivery to the lane comes before a position, or without one, if there is any. */
  assertNoneBefore(lane: Lane, position: Position | undefined): void {
    const view = this.#viewOf(lane);
    this.expect(lane);
    this.#batch.locks.hold([view.lock]);
    this.#assertClear(view, "page", position);
    if (lane.key !== ANY_KEY) this.#assertClear(this.#viewOf(lane, ANY_KEY), "first", position);
  }

  /** Throws if it is not the delivery's turn. */
  assertIsNext({ delivery, isStored }: Pending): void {
    if (delivery.key !== NO_KEY) this.assertNoneBefore(delivery, delivery);
    // Nothing depends on the order of events without a key. Still, a new one does not jump the queue.
    else if (!isStored && this.#stored.get(this.#viewOf(delivery).first).length > 0) throw new EventsPending(delivery);
  }

  /** Locks a lane, and gives its oldest stored deliveries. */
  take(lane: Lane): Pending[] {
    const view = this.#viewOf(lane);
    this.#batch.locks.want(view.lock);
    this.#stored.want(view.page);
    this.#batch.locks.hold([view.lock]);
    const stored = this.#stored.get(view.page);
    if (!view.isTaken) this.#taken.push(...stored);
    view.isTaken = true;
    return stored;
  }

  /** With `isForLater` it goes straight into the store. */
  add(delivery: Delivery, isForLater = false): void {
    const { journal } = this.#batch;
    const { added, isTaken, page } = this.#viewOf(delivery);
    const isSame = (other: Pending): boolean =>
      !other.isDone && other.delivery.runId === delivery.runId && compare(other.delivery, delivery) === 0;
    if (delivery.kind === "catch_up" && (added.some(isSame) || (isTaken && this.#stored.get(page).some(isSame))))
      return;
    const pending = { delivery, isStored: false, isDone: false, task: undefined };
    journal.push(added, pending);
    journal.push(this.#added, pending);
    if (!isForLater) journal.push(this.unscheduled, pending);
    this.#batch.charge(BYTES_PER_DELIVERY);
  }

  finish(pending: Pending): void {
    pending.isDone = true;
    this.#batch.journal.onUndo(() => (pending.isDone = false));
  }

  async write({ deliveries }: Transaction): Promise<void> {
    await deliveries.change(this.finished, this.unfinished);
  }

  #viewOf(lane: Lane, key = lane.key): LaneView {
    const { workspaceId, automationId } = lane;
    const views = this.#views.get(automationId) ?? new Map<string, LaneView>();
    let view = views.get(key);
    if (view === undefined) {
      const look = (limit: number): Look => ({ workspaceId, automationId, key, limit });
      const first = look(1);
      view = { lock: lockOf(first), first, page: look(DELIVERIES_PER_LOOK), isTaken: false, added: [] };
      this.#views.set(automationId, views.set(key, view));
    }
    return view;
  }

  #assertClear(view: LaneView, depth: "first" | "page", position: Position | undefined): void {
    const look = view[view.isTaken ? "page" : depth];
    const stored = this.#stored.get(look);
    const isInTheWay = ({ delivery, isDone }: Pending): boolean => !isDone && precedes(delivery, position);
    // Those that were not read come after the last that was.
    const last = stored[look.limit - 1]?.delivery;
    const mayHaveMore = last !== undefined && (position === undefined || compare(last, position) < 0);
    if (mayHaveMore || stored.some(isInTheWay) || view.added.some(isInTheWay)) throw new EventsPending(look);
  }
}

function precedes(delivery: Delivery, position: Position | undefined): boolean {
  if (position === undefined) return true;
  // A run that reads old events does so as of a later one, and so is not in the way of that one's other deliveries.
  if (delivery.kind === "unread" && position.kind !== "unread") return delivery.upTo < position.seq;
  return compare(delivery, position) < 0;
}

/** The names of the kinds are in the order in which they happen. */
function compare(one: Position, other: Position): number {
  return one.seq - other.seq || (one.kind === other.kind ? 0 : one.kind < other.kind ? -1 : 1);
}

function lockOf({ workspaceId, automationId, key }: Lane): string {
  if (key === ANY_KEY) return partLock(automationId, "any key");
  return key === NO_KEY ? partLock(automationId, "keyless") : keyLock(workspaceId, key);
}
