import type { FieldDef, QueryConfig, QueryResult } from "pg";
import { LIMITS } from "../../core/limits.ts";
import { Compiler } from "../sql/compiler.ts";
import { takeUpTo } from "../sql/paging.ts";
import type { RowShape, SizeBound, Sql } from "../sql/sql.ts";
import type { Fragment, Parameter, Scalar } from "../sql/statement.ts";
import { type ArrayParameter, arrayParameter } from "./array-parameter.ts";
import { boundedTo, lateralOf, QUERY_INDEX } from "./lateral.ts";

export type Statement = QueryConfig & { rowMode?: "array" };
export type Answer = Pick<QueryResult, "command" | "rowCount" | "fields" | "rows">;
export type Query = (config: Statement) => Promise<Answer>;
export type Write = (config: QueryConfig) => Promise<unknown>;

// UTF-8 takes up to three bytes for what counts as one character.
const OCTETS_PER_CHARACTER = 3;
const PAGE_OCTETS = OCTETS_PER_CHARACTER * LIMITS.pageBytes;

const COMPILER = new Compiler("postgres", storable);

/** It names no statement and keeps nothing in the session, so it works through PgBouncer in transaction mode. */
export class PostgresSql implements Sql {
  readonly #query: Query;
  readonly #write: Write;

  /** `write` is for statements whose answer says nothing but that they succeeded. */
  constructor(query: Query, write: Write = query) {
    this.#query = query;
    this.#write = write;
  }

  async run(statement: Fragment): Promise<number> {
    return (await this.#query(configOf(statement))).rowCount ?? 0;
  }

  async send(statement: Fragment): Promise<void> {
    await this.#write(configOf(statement));
  }

  async row<Row>(query: Fragment): Promise<Row | undefined> {
    return (await this.rows<Row>(query))[0];
  }

  async rows<Row>(query: Fragment): Promise<Row[]> {
    return (await this.#query(configOf(query))).rows;
  }

  async column<Value>(query: Fragment): Promise<Value[]> {
    return (await this.#query({ ...configOf(query), rowMode: "array" })).rows.map(([value]) => value);
  }

  async firstRows<Row>(limit: number, large: (keyof Row & string)[], query: Fragment): Promise<Row[]> {
    const { text, values } = configOf(query);
    const limited = `${text} LIMIT ${limit + 1}`;
    if (large.length === 0 || limit <= 2) return (await this.#query({ text: limited, values })).rows;
    // The sizes are known without reading the values, so rows beyond a full page are never fetched.
    const size = large.map((column) => `octet_length(${column})`).join(" + ");
    const bounded = `
      SELECT (page).* FROM (
        SELECT page, sum(${size}) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING) AS earlier FROM (${limited}) AS page
      ) AS sized WHERE coalesce(earlier, 0) < ${PAGE_OCTETS}`;
    return (await this.#query({ text: bounded, values })).rows;
  }

  async rowsForEach<Row>(queries: Fragment[], bound?: SizeBound<Row>): Promise<Row[][]> {
    if (queries.length === 0) return [];
    const { text, values } = lateralOf(queries.map((query) => COMPILER.compile(query)));
    const bounded = bound ? boundedTo(OCTETS_PER_CHARACTER * bound.characters, bound.large, text) : text;
    const { fields, rows } = await this.#query({ text: bounded, values, rowMode: "array" });
    const width = fields.findIndex(({ name }) => name === QUERY_INDEX);
    const found = queries.map((): Row[] => []);
    for (const columns of rows) {
      const row: Record<string, unknown> = {};
      for (let index = 0; index < width; index++) row[(fields[index] as FieldDef).name] = columns[index];
      found[columns[width]]?.push(row as Row);
    }
    return bound ? takeUpTo(bound, found, (each, take) => each.every(take)) : found;
  }

  insertMany(shape: RowShape, rows: Scalar[][], onConflict = ""): Promise<void> {
    const { table, columns } = shape;
    return this.#withRows(
      shape,
      rows,
      (given, values) => `INSERT INTO ${table} (${columns}) SELECT ${values} FROM ${given} ${onConflict}`,
    );
  }

  updateMany(shape: RowShape, rows: Scalar[][], computed: string[] = []): Promise<void> {
    return this.#withRows(shape, rows, (given, values) => {
      const terms = shape.columns.map((column, index) => `${column} = ${values[index]}`);
      return `UPDATE ${shape.table} AS stored SET ${[...computed, ...terms.slice(0, -1)]} FROM ${given} WHERE stored.${terms.at(-1)}`;
    });
  }

  deleteMany(shape: RowShape, rows: Scalar[][]): Promise<void> {
    return this.#withRows(shape, rows, (given, values) => {
      const terms = shape.columns.map((column, index) => `stored.${column} = ${values[index]}`);
      return `DELETE FROM ${shape.table} AS stored USING ${given} WHERE ${terms.join(" AND ")}`;
    });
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
      const array = arrayParameter(rows.map((row) => storable(row[index] ?? null) as Scalar));
      if (array) arrays.set(column, array);
    }
    const parameters = [...arrays.values()].map(({ type }, index) => `$${index + 1}::${type}[]`);
    const text = statement(
      `unnest(${parameters}) AS given (${[...arrays.keys()]})`,
      columns.map((column) => (arrays.has(column) ? `given.${column}` : "NULL")),
    );
    await this.#write({ text, values: [...arrays.values()].map(({ bytes }) => bytes) });
  }
}

function configOf(statement: Fragment): { text: string; values: Parameter[] } {
  const { form, values } = COMPILER.compile(statement);
  return { text: form.text, values };
}

/** PostgreSQL's text has no NUL and no half of a pair. Users' data is stored as JSON, in which both are escaped. */
function storable(value: Parameter): Parameter {
  if (Array.isArray(value)) return value.map(storable) as Parameter;
  return typeof value === "string" ? value.replaceAll("\0", "\uFFFD").toWellFormed() : value;
}
