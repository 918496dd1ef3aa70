// Every stored value that the secret key has sealed, whatever it is for.
import type { Page } from "./page.ts";
import type { SealOwner } from "./secret-cipher.ts";

/** Tells the rows of one table apart, and orders them. */
export type RowKey = string | number;

export interface SealedValue extends SealOwner {
  row: RowKey;
  sealed: string;
}

export interface SealedReads {
  /** The names of the columns that hold such values, as in "resources.sealed". */
  columns(): Promise<string[]>;
  list(column: string, after: RowKey | null, limit: number): Promise<Page<SealedValue, RowKey>>;
}

export interface SealedWrites {
  /** Changes nothing else of the rows. */
  replace(column: string, values: Pick<SealedValue, "row" | "sealed">[]): Promise<void>;
}
