import type Database from "better-sqlite3";
import { MIGRATIONS } from "../sql/migrations/migrations.ts";

export function migrate(database: Database.Database): void {
  for (let format = formatOf(database); format < MIGRATIONS.length; format++) {
    database.transaction(() => {
      database.exec(MIGRATIONS[format] as string);
      database.pragma(`user_version = ${format + 1}`);
    })();
  }
}

export function formatOf(database: Database.Database): number {
  return database.pragma("user_version", { simple: true }) as number;
}
