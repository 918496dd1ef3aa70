import type Database from "better-sqlite3";
import { FORMAT, migrationBetween } from "../sql/formats.ts";
import { MIGRATIONS } from "./schema/migrations.ts";

export function migrate(database: Database.Database): void {
  const format = formatOf(database);
  if (format === FORMAT) return;
  database.transaction(() => {
    database.exec(migrationBetween(MIGRATIONS, format));
    database.pragma(`user_version = ${FORMAT}`);
  })();
}

export function formatOf(database: Database.Database): number {
  return database.pragma("user_version", { simple: true }) as number;
}
