// The programs with which the tests start a PostgreSQL server, and a PgBouncer, of their own.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { stop } from "./console.js";
import { findProgram, installFromDebian, isProgram, leaveOut } from "./programs.js";

const DEBIAN_ROOT = "/usr/lib/postgresql";

/** @returns {string | undefined} The folder that has initdb and its fellows. */
export function findPostgres() {
  const given = process.env.BELFRY_POSTGRES_BIN;
  if (given)
    return isProgram(join(given, "initdb")) ? given : stop(`BELFRY_POSTGRES_BIN is ${given}, which has no initdb.`);
  const versions = existsSync(DEBIAN_ROOT) ? readdirSync(DEBIAN_ROOT).sort((a, b) => Number(b) - Number(a)) : [];
  const initdb = findProgram(
    ["initdb"],
    versions.map((version) => join(DEBIAN_ROOT, version, "bin")),
  );
  return initdb && dirname(realpathSync(initdb));
}

export function findPgBouncer() {
  return findProgram(["pgbouncer"], ["/usr/sbin"]);
}

export function canRunPostgresTests() {
  const isThere = findPostgres() !== undefined;
  const how =
    "Install PostgreSQL 15 or later (on Debian: sudo apt-get install postgresql), or set BELFRY_POSTGRES_BIN to the folder of its initdb.";
  if (!isThere) leaveOut("PostgreSQL tests", how);
  return isThere;
}

export function canRunPgBouncerTests() {
  const isThere = findPgBouncer() !== undefined;
  if (!isThere) leaveOut("PgBouncer tests", "Install PgBouncer (on Debian: sudo apt-get install pgbouncer).");
  return isThere;
}

export function installPostgresIfPossible() {
  if (findPostgres() === undefined) installFromDebian("postgresql", "PostgreSQL tests");
  if (findPgBouncer() === undefined) installFromDebian("pgbouncer", "PgBouncer tests");
}
