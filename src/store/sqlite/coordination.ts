import type { LockRequest } from "../locks.ts";
import type { Coordination } from "../sql/coordination.ts";
import type { Connection } from "./connection.ts";

/** SQLite has one writer, so every lock is held from the start. */
export class SqliteCoordination implements Coordination {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async tryToTake({ keys, automations }: LockRequest): Promise<{ keys: boolean[]; automations: boolean[] }> {
    return { keys: keys.map(() => true), automations: automations.map(() => true) };
  }

  async excludeBatches(): Promise<void> {}

  writer(): number {
    return 0;
  }

  async drawEventNumbers(count: number, lastUsed: number): Promise<number[]> {
    const [stored = 0] = this.#connection.column<number>("SELECT seq FROM sqlite_sequence WHERE name = 'events'");
    return Array.from({ length: count }, (_, index) => Math.max(stored, lastUsed) + 1 + index);
  }

  async lastRunSeq(): Promise<number> {
    return this.#connection.column<number | null>("SELECT max(seq) FROM runs")[0] ?? 0;
  }
}
