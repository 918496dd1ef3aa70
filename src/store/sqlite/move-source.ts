import Database from "better-sqlite3";
import type { RowShape } from "../sql/sql.ts";
import type { Scalar } from "../sql/statement.ts";
import { refuseIfForeign } from "./identity.ts";
import { lockDatabase } from "./lock.ts";
import { prepareForWriting } from "./sqlite-store.ts";

const BATCH = { rows: 2000, characters: 2 * 1024 * 1024 };

// In the order of their creation, so that a row comes after those it refers to.
const TABLES = `
  SELECT name FROM sqlite_schema
  WHERE type = 'table' AND name NOT LIKE 'sqlite_%' AND name != 'health_probe' ORDER BY rowid`;

/** Reads out a whole database, in the present format, and keeps servers off it meanwhile. */
export class MoveSource {
  readonly database: Database.Database;
  readonly #opened: Database.Database[] = [];
  readonly #tables: string[];

  constructor(path: string) {
    try {
      this.#opened.push(lockDatabase(path));
      this.database = new Database(path, { fileMustExist: true });
      this.#opened.push(this.database);
      refuseIfForeign(this.database);
      prepareForWriting(this.database);
      this.#tables = this.database.prepare<[], string>(TABLES).pluck().all();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  countRows(): number {
    const counts = this.#tables.map((table) => `(SELECT count(*) FROM ${table})`);
    return this.database
      .prepare(`SELECT ${counts.join(" + ")}`)
      .pluck()
      .get() as number;
  }

  *batches(): Generator<[RowShape, Scalar[][]]> {
    for (const table of this.#tables) {
      const select = this.database.prepare<[], Scalar[]>(`SELECT * FROM ${table}`).raw();
      const shape = { table, columns: select.columns().map(({ name }) => name) };
      let rows: Scalar[][] = [];
      let characters = 0;
      for (const row of select.iterate()) {
        for (const value of row) if (typeof value === "string") characters += value.length;
        if (rows.push(row) < BATCH.rows && characters < BATCH.characters) continue;
        yield [shape, rows];
        [rows, characters] = [[], 0];
      }
      if (rows.length > 0) yield [shape, rows];
    }
  }

  /** The highest id ever given, for each table that never gives one twice. */
  lastIds(): Map<string, number> {
    return new Map(this.database.prepare<[], [string, number]>("SELECT name, seq FROM sqlite_sequence").raw().all());
  }

  close(): void {
    for (const database of this.#opened.splice(0).reverse()) database.close();
  }
}
