import Database from "better-sqlite3";
import { StoreUnavailable } from "../store.ts";

const PASSING_FAULTS = /^SQLITE_(FULL|IOERR|BUSY|LOCKED|READONLY|CANTOPEN|NOMEM|PROTOCOL)/;

type Statement = Database.Statement<unknown[]>;

/** Prepares each statement once, and tells faults of the disk from faults of the program. */
export class Connection {
  readonly database: Database.Database;
  readonly statements = new Map<string, Statement>();
  readonly #columns = new Map<Statement, string[]>();

  /** Set by a fault of the disk. Whoever sees a write succeed clears it. */
  isFailing = false;

  constructor(database: Database.Database) {
    this.database = database;
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...values: unknown[]): number {
    return this.#use(sql, (statement) => statement.run(...values).changes);
  }

  /** For a pragma that acts when it is prepared, or that has to be run to its end. */
  exec(sql: string): void {
    try {
      this.database.exec(sql);
    } catch (error) {
      throw this.#classified(error);
    }
  }

  runEach(sql: string, rows: unknown[][]): void {
    this.#use(sql, (statement) => {
      for (const row of rows) statement.run(row);
    });
  }

  row<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.#use(sql, (statement) => statement.raw(false).get(...values) as Row | undefined);
  }

  rows<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#use(sql, (statement) =>
      (statement.raw().all(...values) as unknown[][]).map(this.#namer<Row>(statement)),
    );
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...values: unknown[]): Value[] {
    return this.#use(sql, (statement) => statement.pluck().all(...values) as Value[]);
  }

  /** The first column of a pragma's answer. */
  pragma(name: string): number {
    return this.column<number>(`PRAGMA ${name}`)[0] as number;
  }

  /** Reads rows for as long as `take` asks for more, so that the rest are never loaded. */
  each<Row>(sql: string, values: unknown[], take: (row: Row) => boolean): void {
    this.#use(sql, (statement) => {
      const named = this.#namer<Row>(statement);
      for (const row of statement.raw().iterate(...values)) if (!take(named(row as unknown[]))) break;
    });
  }

  /** The driver would look up every column's name again for each row. */
  #namer<Row>(statement: Statement): (values: unknown[]) => Row {
    const names = this.#columns.get(statement) ?? statement.columns().map(({ name }) => name);
    this.#columns.set(statement, names);
    return (values) => {
      const row: Record<string, unknown> = {};
      for (let index = 0; index < names.length; index++) row[names[index] as string] = values[index];
      return row as Row;
    };
  }

  #use<Result>(sql: string, use: (statement: Statement) => Result): Result {
    try {
      let statement = this.statements.get(sql);
      if (statement === undefined) {
        statement = this.database.prepare(sql);
        this.statements.set(sql, statement);
      }
      return use(statement);
    } catch (error) {
      throw this.#classified(error);
    }
  }

  #classified(error: unknown): unknown {
    if (!(error instanceof Database.SqliteError && PASSING_FAULTS.test(error.code))) return error;
    this.isFailing = true;
    return new StoreUnavailable(`The database cannot be used at present: ${error.message}.`, { cause: error });
  }
}
