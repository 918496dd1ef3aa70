import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Belfry } from "../src/sdk/index.ts";
import { belfry, type Served, serve } from "./support/cli.ts";

const cwd = mkdtempSync(join(tmpdir(), "belfry-"));
let server: Served;

beforeAll(async () => {
  server = await serve(["--log-level", "debug"], { cwd });
});
afterAll(async () => {
  await server.stop();
  rmSync(cwd, { recursive: true });
});

const run = (line, env?) => belfry(line.split(" "), { cwd, env });
async function said(line, env?) {
  const { status, stdout, stderr } = await run(line, env);
  expect(status, stderr).toBe(0);
  return stdout;
}

test("the command line and the client show and erase a subject, and the server's log never has it", async () => {
  const client = new Belfry({ url: server.url, apiKey: server.key });
  const steps = [
    { id: "pause", type: "delay", for: "1d" },
    { id: "tell", type: "http", url: "https://example.com/visits" },
  ] as const;
  await client.publish({ name: "reminder", trigger: { type: "event", event: "booked" }, steps });
  await said("send booked --key 17 --subject zenobia");
  expect(await said("subjects show zenobia")).toMatch(
    /event +booked.*reminder started.*planned +request +.*example.com\/visits/s,
  );
  expect(JSON.parse(await said("subjects show zenobia --json"))).toEqual(await client.getSubject("zenobia"));
  expect((await run("subjects erase zenobia")).stderr).toContain(
    "1 run matches, and 1 event matches. Nothing was changed",
  );
  expect(await said("subjects erase zenobia --yes")).toMatch(/^Removed 1 run, 1 event, 0 schedules and 0 kept posts/);
  expect((await client.eraseSubject("zenobia")).removed.runs).toBe(0);
  expect(JSON.stringify(server.said)).not.toContain("zenobia");
});

test("the command line deletes a workspace that is named", async () => {
  const env = { BELFRY_API_KEY: JSON.parse(await said("workspaces create Shop --json")).key };
  expect((await run("workspaces delete Main", env)).stderr).toContain("This is not the workspace's name.");
  expect(await said("workspaces delete Shop", env)).toBe("Deleted Shop. Its keys work no more.\n");
});
