import type { Migrations } from "../../sql/formats.ts";
import { ACCESS } from "./format-7/access.ts";
import { EVENTS } from "./format-7/events.ts";
import { RUNS } from "./format-7/runs.ts";
import { FORMAT_8 } from "./format-8.ts";

export const MIGRATIONS: Migrations = { 7: RUNS + ACCESS + EVENTS, 8: FORMAT_8 };
