import pg from "pg";
import { SECOND } from "../../core/time/units.ts";
import { Conflict, StoreUnavailable } from "../store.ts";
import { certificateAdvice } from "./certificates.ts";

const CONNECT_TIMEOUT_MS = 5 * SECOND;
// Ends the wait for a server that has vanished without closing the connection.
const ANSWER_TIMEOUT_MS = 20 * SECOND;

// Lost connections, refused sign-ins, a missing or read-only database, conflicts, exhausted resources and shutdowns.
// A standby that is not promoted yet refuses a write transaction as 0A000.
const PASSING_FAULTS = /^(08|0A000|25006|25P03|28|3D|40|53|55|57|58)/;

// Two transactions store one id, or one refers to a row that the other has pruned.
const CONFLICTS: Record<string, Conflict["kind"]> = {
  "40P01": "deadlock",
  "23505": "constraint",
  "23503": "constraint",
};

const { INT8, NUMERIC } = pg.types.builtins;
export const TYPES: pg.CustomTypesConfig = {
  // Every stored number fits a double.
  getTypeParser: ((type: number) =>
    type === INT8 || type === NUMERIC ? Number : pg.types.getTypeParser(type)) as typeof pg.types.getTypeParser,
};

export function createPool(url: string, settings: Pick<pg.PoolConfig, "max" | "query_timeout">): pg.Pool {
  const pool = new pg.Pool({
    connectionString: url,
    max: 1,
    types: TYPES,
    fallback_application_name: "belfry",
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: ANSWER_TIMEOUT_MS,
    keepAlive: true,
    ...settings,
  });
  // A connection can break between two statements. The next one then fails, and that is what gets reported.
  pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
  return pool;
}

function ignore(): void {}

/** Tells faults of the server and the way to it from faults of the program. */
export async function reaching<Result>(request: Promise<Result>): Promise<Result> {
  try {
    return await request;
  } catch (error) {
    const conflict = error instanceof pg.DatabaseError && CONFLICTS[error.code ?? ""];
    if (conflict) throw new Conflict(conflict, error);
    if (error instanceof pg.DatabaseError && !PASSING_FAULTS.test(error.code ?? "")) throw error;
    const message = `The database cannot be used at present: ${reasonOf(error)}. ${certificateAdvice(error) ?? ""}`;
    throw new StoreUnavailable(message.trimEnd(), { cause: error });
  }
}

export function reasonOf(error: unknown): string {
  // A name with several addresses gives one error for each, and no message of its own.
  const { message } = (error instanceof AggregateError ? error.errors[0] : error) as Error;
  return message.replace(/\s+/g, " ").replace(/\.$/, "");
}
