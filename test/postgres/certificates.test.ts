// A real PostgreSQL server whose certificate comes from a private authority, as those of most hosts do.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { createPool, reaching } from "../../src/store/postgres/connections.ts";
import { PostgresStore } from "../../src/store/postgres/postgres-store.ts";
import { sql } from "../../src/store/sql/statement.ts";
import { PostgresServer } from "../support/postgres-server.js";

let server: PostgresServer;

function certify(name, ...more) {
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${name}.key`];
  execFileSync("openssl", ["req", "-x509", ...key, "-subj", `/CN=${name}`, "-out", `${name}.crt`, ...more], {
    ...server.user,
    cwd: server.data,
    stdio: "pipe",
  });
}

beforeAll(async () => {
  server = await PostgresServer.create(["fsync = off"]);
  certify("authority");
  certify("stranger");
  certify("server", "-CA", "authority.crt", "-CAkey", "authority.key", "-addext", "subjectAltName=DNS:localhost");
  server.configure(["ssl = on"]);
  await server.stop("fast");
  await server.start();
});
afterAll(() => server.remove());

function urlWith(rootFile, host = "localhost") {
  const root = rootFile === undefined ? "" : `&sslrootcert=${join(server.data, rootFile)}`;
  return `${server.url().replace("127.0.0.1", host)}?sslmode=verify-full${root}`;
}

it.each([
  ["no authority", undefined, undefined, /unable to verify.* with sslrootcert=FILE\.$/],
  ["another authority", "stranger.crt", undefined, /with sslrootcert=FILE\.$/],
  ["a file that is no certificate", "PG_VERSION", undefined, /with sslrootcert=FILE\.$/],
  ["a missing file", "absent.crt", undefined, /absent\.crt.* sslrootcert, sslcert and sslkey must name files/],
  ["a folder", "base", undefined, /sslrootcert, sslcert and sslkey must name files/],
  ["another host name", "authority.crt", "127.0.0.1", /Use the host name .* sslrootcert/],
])("names sslrootcert when it is given %s", async (_, rootFile, host, message) => {
  await expect(PostgresStore.open(urlWith(rootFile, host))).rejects.toThrow(message);
});

it("names it too when a running node has to connect again", async () => {
  const pool = createPool(urlWith("stranger.crt"), {});
  await expect(reaching(pool.query("SELECT 1"))).rejects.toThrow(/at present: .* with sslrootcert=FILE\.$/);
  await pool.end();
});

it("connects once sslrootcert names the authority", async () => {
  const store = await PostgresStore.open(urlWith("authority.crt"));
  expect(await store.sql.column(sql`SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()`)).toEqual([true]);
  await store.close();
});
