import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, it, onTestFinished } from "vitest";
import { DiskSpace } from "../src/server/disk-space.ts";
import { serve } from "./support/cli.ts";
import { onSqlite } from "./support/database.ts";
import { expectToFinish, STORED_AT, unpackOnSqlite } from "./support/fixture.ts";
import { scratchFolder } from "./support/folder.ts";
import { API_KEY, manual, NOTE, SECRET_KEY, startRig } from "./support/rig.ts";

const MEGABYTE = 1024 * 1024;
const UNSHARE = ["--map-root-user", "--mount", "sh", "-c"];
const canMount = spawnSync("unshare", [...UNSHARE, "mount -t tmpfs none /mnt"]).status === 0;

/** A small file system in a mount namespace, which ends with the test. The test reaches its files by `pathOf`. */
async function smallDisk(megabytes) {
  const folder = scratchFolder();
  const holder = spawn("unshare", [
    ...UNSHARE,
    `mount -t tmpfs -o size=${megabytes}m none "$0" && echo && cat`,
    folder,
  ]);
  onTestFinished(() => void holder.stdin.end());
  await once(holder.stdout, "data");
  const pathOf = (name) => join(`/proc/${holder.pid}/root`, folder, name);
  return {
    pathOf,
    fill: () => expect(() => appendFileSync(pathOf("filler"), Buffer.alloc(megabytes * MEGABYTE))).toThrow("ENOSPC"),
    async serve(...args) {
      const server = await serve(["--data-dir", folder, ...args], {
        env: { BELFRY_API_KEY: API_KEY, BELFRY_SECRET_KEY: SECRET_KEY },
        through: ["nsenter", `--target=${holder.pid}`, "--user", "--mount", "--preserve-credentials"],
      });
      onTestFinished(() => server.stop("SIGKILL"));
      const headers = { authorization: `Bearer ${API_KEY}`, "content-type": "application/json" };
      const call = async (path, body) => {
        const answer = await fetch(server.url + path, {
          headers,
          method: body ? "POST" : "GET",
          body: JSON.stringify(body),
        });
        return { status: answer.status, body: await answer.json() };
      };
      return { ...server, call, start: () => call("/v1/automations/job/runs", { data: randomUUID().padEnd(250_000) }) };
    },
  };
}

describe.runIf(canMount)("on a full disk", () => {
  it("the server starts, serves reads, and prunes its way out", async () => {
    const disk = await smallDisk(56);
    const first = await disk.serve();
    await first.call("/v1/publish", { automations: [manual([NOTE])] });
    await expect.poll(() => statSync(disk.pathOf("reserve")).size).toBe(32 * MEGABYTE);
    let accepted = 0;
    while ((await first.start()).status === 202) accepted++;
    expect(accepted).toBeGreaterThan(50);
    await expect.poll(() => first.said.stderr).toContain("The disk is full.");
    expect((await first.start()).body.code).toBe("store_unavailable");
    await first.stop();

    disk.fill();
    const second = await disk.serve();
    expect((await second.call("/v1/run-count")).body.count).toBe(accepted);
    expect((await second.start()).status).toBe(503);
    await second.stop("SIGKILL");

    const third = await disk.serve("--retention", "1s");
    await expect.poll(() => third.said.stderr).toContain("The disk has room again.");
    await expect.poll(() => statSync(disk.pathOf("belfry.db")).size).toBeLessThan(3 * MEGABYTE);
    await expect.poll(() => statSync(disk.pathOf("reserve")).size).toBe(32 * MEGABYTE);
    expect((await third.start()).status).toBe(202);
    expect((await third.call("/readyz")).status).toBe(200);
  });

  it("the server starts after a kill with no reserve left, and says what it could not write", async () => {
    const disk = await smallDisk(40);
    const first = await disk.serve();
    await first.call("/v1/publish", { automations: [manual([NOTE])] });
    await first.stop("SIGKILL");
    for (const name of ["reserve", "url"]) rmSync(disk.pathOf(name), { force: true });
    disk.fill();
    const second = await disk.serve();
    expect((await second.call("/v1/automations/job")).status).toBe(200);
    expect(second.said.stderr).toMatch(/need --url.*no link for the first admin/s);
    rmSync(disk.pathOf("filler"));
    await expect.poll(async () => (await second.start()).status).toBe(202);
  });
});

describe("a database of format 7", () => {
  function stored() {
    const folder = scratchFolder();
    const path = join(folder, "belfry.db");
    unpackOnSqlite(path);
    new Database(path).exec("PRAGMA journal_mode = WAL").close();
    const said = [];
    const say = (_details, message) => said.push(message);
    return { folder, path, said, open: () => new DiskSpace(folder, undefined, { info: say, warn: say }) };
  }

  it("is copied once, shrinks from then on, and keeps its runs", async () => {
    const { folder, path, said, open } = stored();
    writeFileSync(`${path}.partial`, "left by a kill");
    await open().close();
    const disk = open();
    expect(said).toEqual([expect.stringContaining("Copying the database once")]);
    disk.store.writer.exec("INSERT INTO health_probe (filler) VALUES (zeroblob(40e6)); DELETE FROM health_probe");
    expect(statSync(path).size).toBeGreaterThan(40e6);
    while ((await disk.pass()) !== null);
    expect(statSync(path).size).toBeLessThan(2e6);
    await disk.close();
    expect(readdirSync(folder).sort()).toEqual(["belfry.db", "belfry.db.lock", "reserve"]);
    await expectToFinish(await startRig({ database: onSqlite(path), start: STORED_AT }));
  });

  it("stays in place while another program has it open", async () => {
    const { path, said, open } = stored();
    const other = new Database(path);
    onTestFinished(() => other.close());
    other.prepare("SELECT count(*) FROM runs").get();
    const { ino } = statSync(path);
    await open().close();
    expect(said.at(-1)).toContain("The next start tries again.");
    expect([statSync(path).ino, existsSync(`${path}.partial`)]).toEqual([ino, false]);
  });

  it.runIf(canMount)("is served as it is where a copy has no room", async () => {
    const disk = await smallDisk(8);
    const { path } = stored();
    spawnSync("cp", [path, disk.pathOf("belfry.db")]);
    const server = await disk.serve();
    expect(server.said.stderr).toContain("and needs 37 MB free.");
    expect((await server.call("/v1/automations/nap")).status).toBe(200);
  });
});
