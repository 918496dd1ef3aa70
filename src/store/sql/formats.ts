import { StoreRefused } from "../store.ts";

/** Every format of the tables, oldest first. The first is the baseline, which an empty database starts from. */
const FORMATS = [7, 8] as const;

export const FORMAT = Math.max(...FORMATS);
/** What a database without Belfry's tables has. */
export const NO_FORMAT = 0;

/** One dialect's SQL that leads to each format. That of a released format never changes. Instants are milliseconds. */
export type Migrations = Record<(typeof FORMATS)[number], string>;

/** The SQL that takes a database from one format to another. */
export function migrationBetween(migrations: Migrations, from: number, to: number = FORMAT): string {
  return FORMATS.filter((format) => format > from && format <= to)
    .map((format) => migrations[format])
    .join("");
}

/** Comes before any write, so that such a database is left untouched. */
export function refuseUnknownFormat(format: number, database: string): void {
  if (format > FORMAT)
    throw new StoreRefused(`${database} was written by a newer Belfry. Upgrade Belfry, or use another database.`);
  if (format !== NO_FORMAT && format < FORMATS[0])
    throw new StoreRefused(
      `${database} has format ${format}, which no release of Belfry wrote. The oldest that can be upgraded is ${FORMATS[0]}. Use a new database.`,
    );
}
