import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, it } from "vitest";
import { backUp, restore } from "../src/server/backup.ts";
import { SqliteStore } from "../src/store/sqlite/sqlite-store.ts";
import { belfry } from "./support/cli.ts";
import { scratchFolder } from "./support/folder.ts";
import { startNode } from "./support/nodes.ts";
import { manual, pause } from "./support/rig.ts";

it("backs up a server that is taking runs, and restores it over a crashed one", async () => {
  const [dataDir, cwd] = [scratchFolder(), scratchFolder()];
  const run = (...args) => belfry([...args, "--data-dir", dataDir], { cwd });
  const server = await startNode(["--data-dir", dataDir]);
  await server.publish(manual([pause("1d")]));
  await server.succeed("PUT", "/v1/secrets/token", { value: "a value" });
  const earlier = await server.start();

  let made: { status: number; stdout: string } | undefined;
  void run("backup", "copy.db").then((outcome) => {
    made = outcome;
  });
  while (made === undefined) await server.start();
  expect(made).toMatchObject({ status: 0, stdout: expect.stringContaining("Keep the secret key") });
  expect([readdirSync(cwd), statSync(join(cwd, "copy.db")).mode & 0o777]).toEqual([["copy.db"], 0o600]);
  const later = await server.start();

  expect((await run("restore", "copy.db", "--force")).stderr).toContain("Another Belfry server is using");
  await server.stop("SIGKILL");
  expect(JSON.parse((await run("restore", "copy.db", "--json")).stdout)).toEqual({
    code: "restore_failed",
    detail: expect.stringContaining("add --force"),
  });
  expect((await run("restore", "copy.db", "--force")).status).toBe(0);
  expect(statSync(join(dataDir, "belfry.db")).mode & 0o777).toBe(0o600);

  const restored = await startNode(["--data-dir", dataDir]);
  expect(await restored.get(`/v1/runs/${earlier.id}`)).toEqual(earlier);
  expect((await restored.request("GET", `/v1/runs/${later.id}`)).status).toBe(404);
  expect((await restored.get("/v1/secrets")).data).toHaveLength(1);
  const copy = new Database(join(cwd, "copy.db"));
  expect((await restored.totals()).waiting).toBe(copy.prepare("SELECT count(*) FROM runs").pluck().get());
  copy.close();
});

async function newBackup() {
  const [dataDir, folder] = [scratchFolder(), scratchFolder()];
  await new SqliteStore(join(dataDir, "belfry.db")).close();
  const request = { dataDir, file: join(folder, "copy.db"), mayOverwrite: true };
  await backUp(request);
  return { request, folder };
}

const alter = (sql) => (file) => new Database(file).exec(sql).close();

it.each([
  ["a newer release's", alter("PRAGMA user_version = 1000"), "newer Belfry"],
  ["another program's", alter("DROP TABLE run_steps; PRAGMA user_version = 1000"), "not a Belfry database"],
  ["an empty", (file) => writeFileSync(file, ""), "not a Belfry database"],
  ["a text", (file) => writeFileSync(file, "name: job\n".repeat(50)), "not a database"],
  ["a cut-off", (file) => writeFileSync(file, readFileSync(file).subarray(0, 50_000)), "malformed"],
])("refuses to restore %s file, and changes nothing", async (_, spoil, reason) => {
  const { request } = await newBackup();
  const read = () => readFileSync(join(request.dataDir, "belfry.db"));
  const before = read();
  spoil(request.file);
  await expect(restore(request)).rejects.toThrow(reason);
  expect(read().equals(before)).toBe(true);
  expect(readdirSync(request.dataDir).filter((name) => name.includes("partial"))).toEqual([]);
});

it("refuses a backup that would lose something, or hold nothing", async () => {
  const { request, folder } = await newBackup();
  await expect(backUp({ ...request, mayOverwrite: false })).rejects.toThrow("add --force");
  for (const name of ["belfry.db", "belfry.db-wal", "secret-key"])
    await expect(backUp({ ...request, file: join(request.dataDir, name) })).rejects.toThrow("own files");
  await expect(backUp({ ...request, file: join(folder, "absent", "copy.db") })).rejects.toThrow("no such file");
  await expect(backUp({ ...request, dataDir: folder })).rejects.toThrow("There is no database");
  const env = { BELFRY_DATABASE_URL: "postgres://unused", BELFRY_DATA_DIR: request.dataDir };
  expect((await belfry(["backup", "other.db"], { cwd: folder, env })).stderr).toContain("pg_dump");
  expect(existsSync(join(folder, "other.db"))).toBe(false);
});
