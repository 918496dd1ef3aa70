import type { Migrations } from "../../sql/formats.ts";
import { ACCESS } from "./format-7/access.ts";
import { EVENTS } from "./format-7/events.ts";
import { RUNS } from "./format-7/runs.ts";
import { FORMAT_8 } from "./format-8.ts";

/**
 * Text has the collation "C", so that it sorts as in SQLite. There every index ends in its table's integer key, and
 * lists rely on that order, so the indexes here name that key.
 */
export const MIGRATIONS: Migrations = { 7: RUNS + ACCESS + EVENTS, 8: FORMAT_8 };
