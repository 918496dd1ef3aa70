import { LIMITS } from "../../core/limits.ts";
import { Compiler } from "../sql/compiler.ts";
import { charactersOf, takeUpTo } from "../sql/paging.ts";
import type { RowShape, SizeBound, Sql } from "../sql/sql.ts";
import type { Fragment, Scalar } from "../sql/statement.ts";
import type { Connection } from "./connection.ts";

const COMPILER = new Compiler("sqlite", (value) => (Array.isArray(value) ? JSON.stringify(value) : value));

/** Nothing here waits, so a whole transaction runs without the event loop taking a turn. */
export class SqliteSql implements Sql {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async run(statement: Fragment): Promise<number> {
    const { form, values } = COMPILER.compile(statement);
    return this.#connection.run(form.text, ...values);
  }

  async send(statement: Fragment): Promise<void> {
    await this.run(statement);
  }

  async row<Row>(query: Fragment): Promise<Row | undefined> {
    const { form, values } = COMPILER.compile(query);
    return this.#connection.row(form.text, ...values);
  }

  async rows<Row>(query: Fragment): Promise<Row[]> {
    return this.#rows(query);
  }

  async column<Value>(query: Fragment): Promise<Value[]> {
    const { form, values } = COMPILER.compile(query);
    return this.#connection.column(form.text, ...values);
  }

  async rowsForEach<Row>(queries: Fragment[], bound?: SizeBound<Row>): Promise<Row[][]> {
    if (bound === undefined) return queries.map((query) => this.#rows<Row>(query));
    return takeUpTo(bound, queries, (query, take) => {
      const { form, values } = COMPILER.compile(query);
      this.#connection.each(form.text, values, take);
    });
  }

  async firstRows<Row>(limit: number, large: (keyof Row & string)[], query: Fragment): Promise<Row[]> {
    const { form, values } = COMPILER.compile(query);
    const rows: Row[] = [];
    let characters = 0;
    this.#connection.each<Row>(form.text, values, (row) => {
      const isExtra = rows.push(row) > limit || characters >= LIMITS.pageBytes;
      characters += charactersOf(row, { large });
      return !isExtra;
    });
    return rows;
  }

  async insertMany({ table, columns }: RowShape, rows: Scalar[][], onConflict = ""): Promise<void> {
    if (rows.length > 0)
      this.#connection.runEach(
        `INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => "?")}) ${onConflict}`,
        rows,
      );
  }

  async updateMany({ table, columns }: RowShape, rows: Scalar[][], computed: string[] = []): Promise<void> {
    const terms = columns.map((column) => `${column} = ?`);
    if (rows.length > 0)
      this.#connection.runEach(
        `UPDATE ${table} SET ${[...computed, ...terms.slice(0, -1)]} WHERE ${terms.at(-1)}`,
        rows,
      );
  }

  async deleteMany({ table, columns }: RowShape, rows: Scalar[][]): Promise<void> {
    if (rows.length > 0)
      this.#connection.runEach(
        `DELETE FROM ${table} WHERE ${columns.map((column) => `${column} = ?`).join(" AND ")}`,
        rows,
      );
  }

  #rows<Row>(query: Fragment): Row[] {
    const { form, values } = COMPILER.compile(query);
    return this.#connection.rows(form.text, ...values);
  }
}
