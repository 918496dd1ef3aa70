import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Belfry } from "../src/sdk/index.ts";
import { belfry, type Served, serve } from "./support/cli.ts";

const cwd = mkdtempSync(join(tmpdir(), "belfry-"));
let server: Served;
let client: Belfry;

beforeAll(async () => {
  server = await serve([], { cwd });
  client = new Belfry({ url: server.url, apiKey: server.key });
  const trigger = { type: "schedule", keyed: true, repeat: "day", at: "09:00", timezone: "UTC" } as const;
  await client.publish({ name: "digest", trigger, steps: [{ id: "note", type: "log", message: "{{ run.key }}" }] });
});
afterAll(async () => {
  await server.stop();
  rmSync(cwd, { recursive: true });
});

const run = (line, input?) => belfry(line.split(" "), { cwd, input });
async function said(line, input?) {
  const { status, stdout, stderr } = await run(line, input);
  expect(status, stderr).toBe(0);
  return stdout;
}
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

test("the command line sets, pauses and backfills a key's schedule", async () => {
  const refused = await run("schedules import digest -", "- key: ada\n- key: bob\n  timezone: Tokyo\n");
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringMatching(/:3:\d+.*Did you mean "Asia\/Tokyo"/s)]);
  expect(await said("schedules set digest ada -", '{ at: "18:00", timezone: Asia/Tokyo }')).toMatch(
    /Every day at 18:00 \(Asia\/Tokyo\)\n {2}Next: .* 18:00 JST/,
  );
  expect(await said("upcoming --within 25h")).toMatch(/^digest +·*█·* +1 tick$/m);
  const period = `--from ${daysAgo(2)} --to ${daysAgo(0)} --key ada`;
  expect(await said(`backfill digest ${period} --dry-run`)).toMatch(/18:00 JST\n2 occurrences would get a run/);
  const future = `--from ${daysAgo(-1)} --to ${daysAgo(-3)} --key ada`;
  for (const flags of [future, `${future} --dry-run`])
    expect(await said(`backfill digest ${flags}`)).toBe(
      "No past occurrence in this period lacks a run. A backfill leaves out those that are still to come.\n",
    );
  expect(await said(`backfill digest ${period} --wait`)).toBe("Started 2 of 2 runs: 2 succeeded.\n");
  await said("schedules pause digest ada");
  expect(await said("ticks digest --key ada")).toMatch(
    /ada +paused +paused by the key .*, and not resumed yet\n.*18:00 JST +ada +backfilled/,
  );
  expect(await said("schedules list digest")).toMatch(/^ada +paused +backfilled +Every day/m);
  await said("schedules delete digest ada");
  expect(await said("ticks digest --key ada")).toMatch(/09:00 UTC +ada +backfilled/);
});

test("an automation without keys is not offered a key's schedule", async () => {
  await client.publish({
    name: "plain",
    trigger: { type: "manual" },
    steps: [{ id: "note", type: "log", message: "" }],
  });
  expect(await said("schedules list plain")).toContain('That takes "keyed: true"');
});

test("the client does the same", async () => {
  const { schedules, backfills } = client;
  await schedules.setMany("digest", [{ key: "user/1", data: { id: 2n ** 60n } }, { key: "user/2" }]);
  expect(String((await schedules.get("digest", "user/1")).data.id)).toBe(String(2n ** 60n));
  await expect(schedules.set("digest", undefined)).rejects.toMatchObject({ code: "not_found" });
  expect((await schedules.pause("digest", "user/2")).state).toBe("paused");
  const request = { from: new Date(daysAgo(1)), to: new Date(), key: "user/1" };
  expect(await backfills.plan("digest", request)).toHaveLength(1);
  const { id } = await backfills.start("digest", request);
  await expect.poll(() => backfills.get("digest", id)).toMatchObject({ status: "finished", runs: { succeeded: 1 } });
  for (const _ of [1, 2]) await schedules.delete("digest", "user/1");
  const keys = [];
  for await (const { key } of schedules.list("digest", { search: "user" })) keys.push(key);
  expect([keys, (await client.upcoming()).automations]).toEqual([["user/2"], []]);
});
