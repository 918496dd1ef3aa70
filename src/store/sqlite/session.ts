import type { Session } from "../sql/transactions.ts";
import type { Checkpointer } from "./checkpointer.ts";
import type { Connection } from "./connection.ts";

export class SqliteSession implements Session {
  readonly #connection: Connection;
  readonly #checkpointer: Checkpointer;
  #changesBefore: number | undefined;

  constructor(connection: Connection, checkpointer: Checkpointer) {
    this.#connection = connection;
    this.#checkpointer = checkpointer;
  }

  async begin(): Promise<void> {
    this.#checkpointer.beforeTransaction();
    this.#connection.run("BEGIN IMMEDIATE");
    this.#changesBefore = this.#totalChanges();
  }

  async commit(): Promise<void> {
    this.#connection.run("COMMIT");
    // A commit that wrote nothing says nothing of the disk.
    this.#connection.isFailing &&= this.#totalChanges() === this.#changesBefore;
  }

  async rollBack(): Promise<void> {
    if (this.#connection.database.inTransaction) this.#connection.run("ROLLBACK");
  }

  #totalChanges(): number | undefined {
    return this.#connection.column<number>("SELECT total_changes()")[0];
  }
}
