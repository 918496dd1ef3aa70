import type { Session } from "../sql/transactions.ts";
import type { Connection } from "./connection.ts";

export class SqliteSession implements Session {
  readonly #connection: Connection;
  #changesBefore: number | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async begin(): Promise<void> {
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
