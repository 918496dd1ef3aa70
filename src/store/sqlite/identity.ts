import Database from "better-sqlite3";
import { migrationBetween, NO_FORMAT, refuseUnknownFormat } from "../sql/formats.ts";
import { StoreRefused } from "../store.ts";
import { formatOf } from "./migrate.ts";
import { MIGRATIONS } from "./schema/migrations.ts";

/** Lets through only what this release or an earlier one wrote. Other programs number their formats too. */
export function refuseIfForeign(database: Database.Database): void {
  const format = formatOf(database);
  const tables = tablesOf(database);
  if (tables.includes("run_steps")) refuseUnknownFormat(format, database.name);
  const model = new Database(":memory:").exec(migrationBetween(MIGRATIONS, NO_FORMAT, format));
  const expected = tablesOf(model);
  const isOurs = expected.length > 0 && expected.every((table) => tables.includes(table));
  model.close();
  if (!isOurs) throw new StoreRefused(`${database.name} is not a Belfry database. Check the path.`);
}

function tablesOf(database: Database.Database): string[] {
  return database.prepare<[], string>("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
}
