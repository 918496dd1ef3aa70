// Tasks are synchronous, and never query the store. They ask a lookup, which has the answer or notes the question.
// The reader then fetches all that was noted in one round trip.
import type { Transaction } from "../../store/store.ts";
import { NOT_READ } from "./obstacles.ts";

/** Gives an answer for each query, in their order. Where answers are large, it may stop after the first few. */
type Fetch<Query, Value> = (transaction: Transaction, queries: Query[]) => Promise<Value[]>;

/** One kind of question. An answer holds for the whole batch, and shows none of the batch's own changes. */
export class Lookup<Query, Value> {
  readonly #idOf: (query: Query) => unknown;
  readonly #fetch: Fetch<Query, Value>;
  readonly #answers = new Map<unknown, Value>();
  readonly #wanted = new Map<unknown, Query>();

  constructor(idOf: (query: Query) => unknown, fetch: Fetch<Query, Value>) {
    this.#idOf = idOf;
    this.#fetch = fetch;
  }

  /** Asks ahead, which saves a round trip later. Tells whether the answer is there already. */
  want(query: Query): boolean {
    return this.#want(this.#idOf(query), query);
  }

  /** Throws `NOT_READ` until the answer is there. */
  get(query: Query): Value {
    const id = this.#idOf(query);
    if (!this.#want(id, query)) throw NOT_READ;
    return this.#answers.get(id) as Value;
  }

  /** For an answer that came with another. */
  put(query: Query, value: Value): void {
    const id = this.#idOf(query);
    if (!this.#answers.has(id)) this.#answers.set(id, value);
  }

  read(transaction: Transaction): Promise<void> | undefined {
    if (this.#wanted.size === 0) return undefined;
    const queries = [...this.#wanted.values()];
    this.#wanted.clear();
    return this.#fetch(transaction, queries).then((values) => {
      for (const [index, value] of values.entries()) this.put(queries[index] as Query, value);
    });
  }

  #want(id: unknown, query: Query): boolean {
    if (this.#answers.has(id)) return true;
    this.#wanted.set(id, query);
    return false;
  }
}

interface Single {
  id: string;
  fetch(transaction: Transaction): Promise<unknown>;
}

export class Reader {
  readonly #lookups: Pick<Lookup<never, unknown>, "read">[] = [];
  readonly #singles = new Lookup<Single, unknown>(
    ({ id }) => id,
    (transaction, singles) => allSettled(singles.map(({ fetch }) => fetch(transaction))),
  );

  /** Lookups are sent in the order in which they were made. */
  lookup<Query, Value>(idOf: (query: Query) => unknown, fetch: Fetch<Query, Value>): Lookup<Query, Value> {
    const lookup = new Lookup(idOf, fetch);
    this.#lookups.push(lookup);
    return lookup;
  }

  /** For a question of which a batch has few. Each is a statement of its own, in the same round trip as the others. */
  get<Value>(id: string, fetch: (transaction: Transaction) => Promise<Value>): Value {
    return this.#singles.get({ id, fetch }) as Value;
  }

  want(id: string, fetch: Single["fetch"]): boolean {
    return this.#singles.want({ id, fetch });
  }

  /** Sends every noted question, without waiting for an answer in between. */
  read(transaction: Transaction): (Promise<void> | undefined)[] {
    return [...this.#lookups, this.#singles].map((lookup) => lookup.read(transaction));
  }
}

/** As `Promise.all`, but a failure waits for the others, so that none is still at work when the transaction ends. */
export async function allSettled<Value>(promises: (Promise<Value> | Value)[]): Promise<Value[]> {
  return (await Promise.allSettled(promises)).map((outcome) => {
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  });
}
