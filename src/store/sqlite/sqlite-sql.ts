import { mapValues } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import { charactersOf } from "../sql/paging.ts";
import type { RowShape, Scalar, Sql } from "../sql/sql.ts";
import type { Connection } from "./connection.ts";

const LIST = /IN (@\w+)/g;

/** Nothing here waits, so a whole transaction runs without the event loop taking a turn. */
export class SqliteSql implements Sql {
  readonly #connection: Connection;
  readonly #withLists = new Map<string, string | null>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async run(sql: string, ...values: unknown[]): Promise<number> {
    return this.#connection.run(...this.#translate(sql, values));
  }

  async row<Row>(sql: string, ...values: unknown[]): Promise<Row | undefined> {
    return this.#connection.row(...this.#translate(sql, values));
  }

  async rows<Row>(sql: string, ...values: unknown[]): Promise<Row[]> {
    return this.#connection.rows(...this.#translate(sql, values));
  }

  async column<Value>(sql: string, ...values: unknown[]): Promise<Value[]> {
    return this.#connection.column(...this.#translate(sql, values));
  }

  async firstRows<Row>(
    limit: number,
    large: (keyof Row & string)[],
    sql: string,
    ...values: unknown[]
  ): Promise<Row[]> {
    const [query, ...bound] = this.#translate(sql, values);
    const rows: Row[] = [];
    let characters = 0;
    this.#connection.each<Row>(query, bound, (row) => {
      const isExtra = rows.push(row) > limit || characters >= LIMITS.pageBytes;
      characters += charactersOf(row, large);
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

  async updateMany({ table, columns }: RowShape, rows: Scalar[][]): Promise<void> {
    const terms = columns.map((column) => `${column} = ?`);
    if (rows.length > 0)
      this.#connection.runEach(`UPDATE ${table} SET ${terms.slice(0, -1)} WHERE ${terms.at(-1)}`, rows);
  }

  async deleteMany({ table, columns }: RowShape, rows: Scalar[][]): Promise<void> {
    if (rows.length > 0)
      this.#connection.runEach(
        `DELETE FROM ${table} WHERE ${columns.map((column) => `${column} = ?`).join(" AND ")}`,
        rows,
      );
  }

  newestOf(selects: string[]): string {
    return `${selects.join(" UNION ALL ")} ORDER BY seq DESC`;
  }

  #translate(sql: string, values: unknown[]): [sql: string, ...values: unknown[]] {
    let translated = this.#withLists.get(sql);
    if (translated === undefined) {
      translated = sql.includes("IN @") ? sql.replace(LIST, "IN (SELECT value FROM json_each($1))") : null;
      this.#withLists.set(sql, translated);
    }
    if (translated === null) return [sql, ...values];
    return [
      translated,
      mapValues(values[0] as Record<string, unknown>, (value) =>
        Array.isArray(value) ? JSON.stringify(value) : value,
      ),
    ];
  }
}
