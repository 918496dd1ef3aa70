import { lookupKeyOf } from "../../core/event/event.ts";
import { sizeOf } from "../../core/json.ts";
import type { Instant } from "../../core/time/units.ts";
import type { EventId, EventRange, StoredEvent } from "../../store/events.ts";
import type { Page } from "../../store/page.ts";
import type { Transaction } from "../../store/store.ts";
import type { Batch } from "../commit/batch.ts";
import { keyLock } from "../commit/locks.ts";
import type { Lookup } from "../commit/reader.ts";
import type { Outgoing } from "./outbox.ts";

export const EVENTS_PER_LOOK = 100;
const BYTES_PER_EVENT = 500;

type Occurrence = Pick<EventRange, "workspaceId" | "key"> & { instant: Instant };

/** One batch's view of events: the stored ones, and those that it has accepted. */
export class EventLog {
  /** What the present task has emitted. */
  readonly outbox: Outgoing[] = [];
  readonly #batch: Batch;
  readonly #accepted: StoredEvent[] = [];
  readonly #bySeq = new Map<number, StoredEvent>();
  readonly #byId = new Map<string, StoredEvent>();
  readonly #byKey = new Map<string, StoredEvent[]>();
  /** By key: no stored event has a higher number, since the key was locked before this one was drawn. */
  readonly #storedUpTo = new Map<string, number>();
  /** By key and types. Many runs on one key read the same events, each from its own place. */
  readonly #pages = new Map<string, (Page<StoredEvent> & { after: number })[]>();
  readonly #takenIds: Lookup<EventId, boolean>;
  readonly #stored: Lookup<number, StoredEvent | undefined>;
  /** Its answers go into `#pages`. */
  readonly #following: Lookup<EventRange, never>;
  readonly #occurrences: Lookup<Occurrence, number | undefined>;

  constructor(batch: Batch) {
    const { reader } = batch;
    this.#batch = batch;
    this.#takenIds = reader.lookup(eventId, ({ events }, ids) => events.areTaken(ids));
    this.#stored = reader.lookup(String, ({ events }, seqs) => events.findEach(seqs));
    this.#following = reader.lookup(
      (range) => `${range.after} ${rangeId(range)}`,
      async ({ events }, wanted) => {
        const ranges = earliestOfEachKind(wanted);
        const pages = await events.following(ranges);
        for (const [index, page] of pages.entries()) this.#keepPage(ranges[index] as EventRange, page);
        return [];
      },
    );
    this.#occurrences = reader.lookup(
      ({ workspaceId, key, instant }) => `${instant} ${keyLock(workspaceId, key)}`,
      ({ events }, queries) => events.firstOccurredSince(queries),
    );
  }

  emit(event: Outgoing): void {
    this.#batch.journal.push(this.outbox, event);
  }

  expectId(id: EventId): void {
    this.#takenIds.want(id);
  }

  /** Another node may be storing the same id. The unique index then refuses one of the two batches. */
  isTaken(id: EventId): boolean {
    return this.#byId.has(eventId(id)) || this.#takenIds.get(id);
  }

  /** `keys` are those that were locked for it. */
  add(event: StoredEvent, keys: string[]): void {
    const { journal } = this.#batch;
    journal.push(this.#accepted, event);
    journal.set(this.#bySeq, event.seq, event);
    journal.set(this.#byId, eventId(event), event);
    const found = lookupKeyOf(event);
    if (found !== null) journal.append(this.#byKey, keyLock(event.workspaceId, found), event);
    for (const key of keys) if (!this.#storedUpTo.has(key)) this.#storedUpTo.set(key, event.seq - 1);
    this.#batch.charge(BYTES_PER_EVENT + sizeOf(event.data));
  }

  findAccepted(id: EventId): StoredEvent | undefined {
    return this.#byId.get(eventId(id));
  }

  /** Whether this batch has accepted it. */
  isNew(seq: number): boolean {
    return this.#bySeq.has(seq);
  }

  expect(seq: number): void {
    if (!this.isNew(seq)) this.#stored.want(seq);
  }

  at(seq: number): StoredEvent | undefined {
    return this.#bySeq.get(seq) ?? this.#stored.get(seq);
  }

  /** The first events of a range, up to the number `upTo`. It takes the key's lock, so that no other can slip in. */
  following(range: EventRange, upTo: number): { events: StoredEvent[]; isAll: boolean } {
    const { types, after, limit } = range;
    const key = keyLock(range.workspaceId, range.key);
    const page = this.#guarded(key, () => this.#storedPage(key, range));
    const isComplete = page.next === null;
    const known = isComplete ? page.items.concat(this.#byKey.get(key) ?? []) : page.items;
    const events = known.filter(({ seq, type }) => seq > after && seq <= upTo && types.includes(type));
    const isAll = events.length <= limit && (isComplete || (page.next as number) >= upTo);
    return { events: events.slice(0, limit), isAll };
  }

  /** The number of the first to arrive among the events with a key that occurred at an instant or later. */
  firstOccurredSince(query: Occurrence): number | undefined {
    const key = keyLock(query.workspaceId, query.key);
    const stored = this.#guarded(key, () => this.#occurrences.get(query));
    return stored ?? this.#byKey.get(key)?.find(({ occurredAt = -Infinity }) => occurredAt >= query.instant)?.seq;
  }

  firstAcceptedSince(instant: Instant): number | undefined {
    const stored = this.#batch.reader.get(`accepted ${instant}`, ({ events }) => events.firstAcceptedSince(instant));
    return stored ?? this.#accepted[0]?.seq;
  }

  write({ events }: Transaction): Promise<void> {
    return events.add(this.#accepted);
  }

  /** Asks for the lock and for what it guards in one round trip. */
  #guarded<Value>(key: string, read: () => Value): Value {
    this.#batch.locks.want(key);
    const value = read();
    this.#batch.locks.hold([key]);
    return value;
  }

  #storedPage(key: string, range: EventRange): Page<StoredEvent> {
    const { after } = range;
    if (after >= (this.#storedUpTo.get(key) ?? Infinity)) return { items: [], next: null };
    const covers = (page: Page<StoredEvent> & { after: number }): boolean =>
      page.after <= after && (page.next === null || page.next > after);
    return this.#pages.get(rangeId(range))?.findLast(covers) ?? this.#following.get(range);
  }

  #keepPage(range: EventRange, { items, next }: Page<StoredEvent>): void {
    const pages = this.#pages.get(rangeId(range)) ?? [];
    pages.push({ items, next, after: range.after });
    this.#pages.set(
      rangeId(range),
      pages.sort((one, other) => one.after - other.after),
    );
  }
}

/** A read steps over all of the key's events of other types, and the earliest page often serves the later ranges too. */
function earliestOfEachKind(ranges: EventRange[]): EventRange[] {
  const earliest = new Map<string, EventRange>();
  for (const range of ranges)
    if (range.after < (earliest.get(rangeId(range))?.after ?? Infinity)) earliest.set(rangeId(range), range);
  return [...earliest.values()];
}

function eventId({ workspaceId, id }: EventId): string {
  return `${workspaceId} ${id}`;
}

function rangeId({ workspaceId, key, types }: EventRange): string {
  return `${types} ${keyLock(workspaceId, key)}`;
}
