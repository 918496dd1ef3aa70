// The tables in this folder are written once, in the SQL that SQLite and PostgreSQL share.
//
// Values are `?` in order, or `@name` from one object. Each driver also understands two things beyond
// that: `IN @name` for a list, and `INDEXED BY`, which holds SQLite to an index and which PostgreSQL does without.

export type Scalar = string | number | null;

/** Which columns of a table a set of rows gives, in order. */
export interface RowShape {
  table: string;
  columns: string[];
}

/** How the rows of a query become the items of a page. */
export interface RowReader<Row, Item> {
  cursorOf(row: Row): number;
  /** The text columns that can be long. Their size bounds a page. */
  large: (keyof Row & string)[];
  read(row: Row): Item;
}

/**
 * Every method rejects with `StoreUnavailable` for a fault of the disk, the network or the database server.
 * Within a transaction, a write of many rows may resolve early and fail at the next statement or the commit.
 */
export interface Sql {
  /** Gives the number of rows changed. */
  run(sql: string, ...values: unknown[]): Promise<number>;
  row<Row>(sql: string, ...values: unknown[]): Promise<Row | undefined>;
  rows<Row>(sql: string, ...values: unknown[]): Promise<Row[]>;
  /** The first column of every row. */
  column<Value>(sql: string, ...values: unknown[]): Promise<Value[]>;
  /** The first rows of a query with no LIMIT: `limit` of them, or fewer that fill a page, and one more if there is one. */
  firstRows<Row>(limit: number, large: (keyof Row & string)[], sql: string, ...values: unknown[]): Promise<Row[]>;
  /** `onConflict` is a whole clause. Rows get rising `seq` values in their order. */
  insertMany(shape: RowShape, rows: Scalar[][], onConflict?: string): Promise<void>;
  /** Sets the other columns where the last one matches. */
  updateMany(shape: RowShape, rows: Scalar[][]): Promise<void>;
  /** Deletes where all the columns match. */
  deleteMany(shape: RowShape, rows: Scalar[][]): Promise<void>;
  /** One query for the first rows by falling `seq` of several, each of which an index holds in that order. */
  newestOf(selects: string[], limit: number): string;
}
