import { StoreUnavailable } from "../store.ts";

/** One connection, with one transaction at a time. */
export interface Session {
  begin(): Promise<void>;
  commit(): Promise<void>;
  /** Never rejects, whatever state the transaction is in. */
  rollBack(): Promise<void>;
}

/** Runs transactions on a session in the order in which they were asked for. */
export class TransactionQueue {
  readonly #session: Session;
  #last: Promise<unknown> = Promise.resolve();
  #asked = 0;
  /** Why a transaction could not begin, and how many had been asked for by then. */
  #outage: { error: unknown; asked: number } | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  run<Result>(work: () => Promise<Result>): Promise<Result> {
    const number = ++this.#asked;
    const result = this.#last.then(() => this.#transact(number, work));
    this.#last = result.catch(() => undefined);
    return result;
  }

  /** Resolves when every transaction asked for so far has ended. */
  async settled(): Promise<void> {
    await this.#last;
  }

  async #transact<Result>(number: number, work: () => Promise<Result>): Promise<Result> {
    // Otherwise each would wait for a timeout of its own.
    if (this.#outage && number <= this.#outage.asked) throw this.#outage.error;
    let hasBegun = false;
    try {
      await this.#session.begin();
      hasBegun = true;
      const result = await work();
      await this.#session.commit();
      return result;
    } catch (error) {
      if (!hasBegun && error instanceof StoreUnavailable) this.#outage = { error, asked: this.#asked };
      await this.#session.rollBack();
      throw error;
    }
  }
}

export async function withAudit<Transaction, Result>(
  transaction: Transaction,
  work: (transaction: Transaction) => Promise<Result>,
  audit?: (transaction: Transaction, result: Result) => Promise<void>,
): Promise<Result> {
  const result = await work(transaction);
  await audit?.(transaction, result);
  return result;
}
