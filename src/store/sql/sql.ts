// The tables in this folder are written once, in the SQL that SQLite and PostgreSQL share. dialects.ts has the rest.
// An alias with capitals needs quotes, as in `AS "workspaceId"`, or PostgreSQL gives it in small letters.
import type { Fragment, Scalar } from "./statement.ts";

/** Which columns of a table a set of rows gives, in order. */
export interface RowShape {
  table: string;
  columns: string[];
}

/** How the rows of a query become the items of a page. */
export interface RowReader<Row, Item, Cursor = number> {
  cursorOf(row: Row): Cursor;
  /** The text columns that can be long. Their size bounds a page. */
  large: (keyof Row & string)[];
  /** The size of what the row refers to, which counts as its own. */
  referred?(row: Row): number;
  read(row: Row): Item;
  /** Fetches what the items' rows refer to, and puts it in. */
  complete?(db: Sql, items: (Item | undefined)[]): Promise<void>;
}

/** A bound on the total size of the text columns that can be long. */
export interface SizeBound<Row> extends Pick<RowReader<Row, unknown>, "large" | "referred"> {
  characters: number;
}

/**
 * Every method sends its statement before it returns, so statements run in the order of the calls.
 * Each rejects with `StoreUnavailable` for a fault of the disk, the network or the database server.
 * Within a transaction, a write of many rows may resolve early and fail at the next statement or the commit.
 */
export interface Sql {
  /** Gives the number of rows changed. */
  run(statement: Fragment): Promise<number>;
  /** Within a transaction it may resolve before its answer, which saves a round trip. */
  send(statement: Fragment): Promise<void>;
  row<Row>(query: Fragment): Promise<Row | undefined>;
  rows<Row>(query: Fragment): Promise<Row[]>;
  /** The first column of every row. */
  column<Value>(query: Fragment): Promise<Value[]>;
  /** The first rows of a query with no LIMIT: `limit` of them, or fewer that fill a page, and one more if there is one. */
  firstRows<Row>(limit: number, large: (keyof Row & string)[], query: Fragment): Promise<Row[]>;
  /**
   * The rows of each SELECT, in one round trip. All have the same columns, and most should differ only in their values.
   * With a `bound`, all must differ only so. The result then ends with the row that reaches it, and the remaining queries
   * count as not read. They still take their locks.
   */
  rowsForEach<Row>(queries: Fragment[], bound?: SizeBound<Row>): Promise<Row[][]>;
  /** `onConflict` is a whole clause. Rows get rising `seq` values in their order. */
  insertMany(shape: RowShape, rows: Scalar[][], onConflict?: string): Promise<void>;
  /** Sets the other columns where the last one matches. `computed` has further assignments, in SQL. */
  updateMany(shape: RowShape, rows: Scalar[][], computed?: string[]): Promise<void>;
  /** Deletes where all the columns match. */
  deleteMany(shape: RowShape, rows: Scalar[][]): Promise<void>;
}
