import type { QueryConfig, QueryResult } from "pg";
import { isObject } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import type { RowShape, Scalar, Sql } from "../sql/sql.ts";
import { type ArrayParameter, arrayParameter } from "./array-parameter.ts";
import { type Statement, translateStatement } from "./dialect.ts";

export type Query = (config: QueryConfig & { rowMode?: "array" }) => Promise<QueryResult>;
export type Write = (config: QueryConfig) => Promise<unknown>;

// UTF-8 takes up to three bytes for what counts as one character.
const PAGE_OCTETS = 3 * LIMITS.pageBytes;

/** It names no statement and keeps nothing in the session, so it works through PgBouncer in transaction mode. */
export class PostgresSql implements Sql {
  readonly #query: Query;
  readonly #write: Write;
  readonly #statements = new Map<string, Statement>();

  /** `write` is for statements whose answer says nothing but that they succeeded. */
  constructor(query: Query, write: Write = query) {
    this.#query = query;
    this.#write = write;
  }

  async run(sql: string, ...values: unknown[]): Promise<number> {
    return (await this.#query(this.#bind(sql, values))).rowCount ?? 0;
  }

  async row<Row>(sql: string, ...values: unknown[]): Promise<Row | undefined> {
    return (await this.rows<Row>(sql, ...values))[0];
  }

  async rows<Row>(sql: string, ...values: unknown[]): Promise<Row[]> {
    return (await this.#query(this.#bind(sql, values))).rows;
  }

  async column<Value>(sql: string, ...values: unknown[]): Promise<Value[]> {
    return (await this.#query({ ...this.#bind(sql, values), rowMode: "array" })).rows.map(([value]) => value);
  }

  async firstRows<Row>(
    limit: number,
    large: (keyof Row & string)[],
    sql: string,
    ...values: unknown[]
  ): Promise<Row[]> {
    const { text, values: bound } = this.#bind(sql, values);
    const limited = `${text} LIMIT ${limit + 1}`;
    if (large.length === 0 || limit <= 2) return (await this.#query({ text: limited, values: bound })).rows;
    // The sizes are known without reading the values, so rows beyond a full page are never fetched.
    const size = large.map((column) => `octet_length(${column})`).join(" + ");
    const bounded = `
      SELECT (page).* FROM (
        SELECT page, sum(${size}) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING) AS earlier FROM (${limited}) AS page
      ) AS sized WHERE coalesce(earlier, 0) < ${PAGE_OCTETS}`;
    return (await this.#query({ text: bounded, values: bound })).rows;
  }

  insertMany(shape: RowShape, rows: Scalar[][], onConflict = ""): Promise<void> {
    const { table, columns } = shape;
    return this.#withRows(
      shape,
      rows,
      (given, values) => `INSERT INTO ${table} (${columns}) SELECT ${values} FROM ${given} ${onConflict}`,
    );
  }

  updateMany(shape: RowShape, rows: Scalar[][]): Promise<void> {
    return this.#withRows(shape, rows, (given, values) => {
      const terms = shape.columns.map((column, index) => `${column} = ${values[index]}`);
      return `UPDATE ${shape.table} AS stored SET ${terms.slice(0, -1)} FROM ${given} WHERE stored.${terms.at(-1)}`;
    });
  }

  deleteMany(shape: RowShape, rows: Scalar[][]): Promise<void> {
    return this.#withRows(shape, rows, (given, values) => {
      const terms = shape.columns.map((column, index) => `stored.${column} = ${values[index]}`);
      return `DELETE FROM ${shape.table} AS stored USING ${given} WHERE ${terms.join(" AND ")}`;
    });
  }

  newestOf(selects: string[], limit: number): string {
    return `SELECT * FROM (${selects.map((select) => `(${select} ORDER BY seq DESC LIMIT ${limit})`).join(" UNION ALL ")}) AS merged ORDER BY seq DESC`;
  }

  /** All rows go in one statement. It is given a table of them, and an expression for each of the shape's columns. */
  async #withRows(
    { columns }: RowShape,
    rows: Scalar[][],
    statement: (given: string, values: string[]) => string,
  ): Promise<void> {
    if (rows.length === 0) return;
    const arrays = new Map<string, ArrayParameter>();
    for (const [index, column] of columns.entries()) {
      const array = arrayParameter(rows.map((row) => storable(row[index]) as Scalar));
      if (array) arrays.set(column, array);
    }
    const parameters = [...arrays.values()].map(({ type }, index) => `$${index + 1}::${type}[]`);
    const text = statement(
      `unnest(${parameters}) AS given (${[...arrays.keys()]})`,
      columns.map((column) => (arrays.has(column) ? `given.${column}` : "NULL")),
    );
    await this.#write({ text, values: [...arrays.values()].map(({ bytes }) => bytes) });
  }

  #bind(sql: string, values: unknown[]): { text: string; values: unknown[] } {
    let statement = this.#statements.get(sql);
    if (statement === undefined) {
      statement = translateStatement(sql);
      this.#statements.set(sql, statement);
    }
    const named = values.find(isObject) ?? {};
    const inOrder = values.filter((value) => !isObject(value)).flat();
    return {
      text: statement.text,
      values: statement.parameters.map((each) => storable(typeof each === "number" ? inOrder[each] : named[each])),
    };
  }
}

/** PostgreSQL's text has no NUL and no half of a pair. Users' data is stored as JSON, in which both are escaped. */
function storable(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(storable);
  return typeof value === "string" ? value.replaceAll("\0", "\uFFFD").toWellFormed() : value;
}
