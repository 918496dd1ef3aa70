import { setImmediate as nextTurn } from "node:timers/promises";
import { type Gathering, StoreUnavailable } from "../store.ts";

/** One transaction at a time, with every other writer locked out from `begin` on. */
export interface Session {
  begin(): Promise<void>;
  run(sql: string): Promise<unknown>;
  commit(): Promise<void>;
  /** Never rejects, whatever state the transaction is in. */
  rollBack(): Promise<void>;
}

interface Job {
  work(): Promise<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/**
 * Lets all writes that arrive before a transaction has begun share its commit, and so one flush to
 * disk. Each runs in a savepoint of its own, so one that throws takes no other with it.
 */
export class GroupCommit {
  readonly #session: Session;
  readonly #gather: Gathering;
  #waiting: Job[] = [];
  #last: Promise<void> = Promise.resolve();

  constructor(session: Session, gather: Gathering = nextTurn) {
    this.#gather = gather;
    this.#session = session;
  }

  write<Result>(work: () => Promise<Result>): Promise<Result> {
    return new Promise<Result>((resolve, reject) => {
      if (this.#waiting.push({ work, resolve, reject }) > 1) return;
      this.#last = this.#last.then(this.#gather).then(() => this.#commit());
    });
  }

  /** Resolves when every write asked for so far is settled. */
  settled(): Promise<void> {
    return this.#last;
  }

  async #commit(): Promise<void> {
    const session = this.#session;
    const outcomes: (() => void)[] = [];
    let jobs: Job[] | undefined;
    try {
      await session.begin();
      jobs = this.#waiting.splice(0);
      for (const job of jobs)
        outcomes.push(await (jobs.length === 1 ? attempt(job) : attemptInSavepoint(job, session)));
      await session.commit();
    } catch (error) {
      jobs ??= this.#waiting.splice(0);
      await session.rollBack();
      for (const job of jobs) job.reject(error);
      return;
    }
    // Not even a refusal is told earlier: it may rest on another job's writes.
    for (const tell of outcomes) tell();
  }
}

async function attempt({ work, resolve }: Job): Promise<() => void> {
  const result = await work();
  return () => resolve(result);
}

async function attemptInSavepoint(job: Job, session: Session): Promise<() => void> {
  await session.run("SAVEPOINT job");
  try {
    const outcome = await attempt(job);
    await session.run("RELEASE SAVEPOINT job");
    return outcome;
  } catch (error) {
    // After such a fault, the whole transaction may be gone.
    if (error instanceof StoreUnavailable) throw error;
    await session.run("ROLLBACK TO SAVEPOINT job");
    await session.run("RELEASE SAVEPOINT job");
    return () => job.reject(error);
  }
}
