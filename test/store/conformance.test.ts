// What every store promises, beyond what the tests of the engine and the API show of it.
import { expect, it } from "vitest";
import { logEntry } from "../../src/engine/schedules/tick-log.ts";
import { openStore } from "../support/database.ts";
import { manual, NOTE, startRig } from "../support/rig.ts";

const AUTOMATION = { id: 1, workspaceId: 1 };
const SOURCE = { automationId: 1, key: null };
const tick = (at) => logEntry({ key: null, at, outcome: "started", decidedAt: at });

it("shows a write to no reader before its commit, and stores nothing of one that fails", async () => {
  const store = await openStore();
  const seenEarly = [];
  const results = await Promise.allSettled(
    [1, 2, 3].map((instant) =>
      store.write(async ({ ticks }) => {
        await ticks.add([{ automation: AUTOMATION, tick: tick(instant) }]);
        seenEarly.push([await ticks.has(SOURCE, instant), await store.read.ticks.has(SOURCE, instant)]);
        if (instant === 2) throw new Error("refused");
      }),
    ),
  );
  expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(seenEarly).toEqual(Array(3).fill([true, false]));
  expect((await store.read.ticks.list({ automationId: 1 }, { limit: 9 })).items).toEqual([tick(3), tick(1)]);
});

it("cuts a page of large runs short, and loses none", async () => {
  const rig = await startRig();
  await rig.publish(manual([NOTE]));
  await Promise.all(Array.from({ length: 40 }, () => rig.start({ data: "x".repeat(250_000) })));
  const first = await rig.get("/v1/runs?limit=1000");
  const second = await rig.get(`/v1/runs?limit=1000&cursor=${first.next_cursor}`);
  expect([first.data.length, second.data.length, second.next_cursor]).toEqual([34, 6, null]);
});

it("takes a failed statement back with its own write alone", async () => {
  const store = await openStore();
  const person = { id: "1", name: "Ada", email: "ada@example.com", passwordHash: "", createdAt: 0 };
  const add = () => store.write(({ access }) => access.people.add(person));
  const results = await Promise.allSettled([
    add(),
    add(),
    store.write(({ ticks }) => ticks.add([{ automation: AUTOMATION, tick: tick(1) }])),
  ]);
  expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(await store.read.ticks.has(SOURCE, 1)).toBe(true);
});

it("names the cause when a write of many rows fails, alone or beside others, and stores none of it", async () => {
  const store = await openStore();
  const add = (...instants) =>
    store.write(async ({ ticks }) => {
      for (const instant of instants) await ticks.add([{ automation: AUTOMATION, tick: tick(instant) }]);
    });
  await expect(add(1, null, 2)).rejects.toThrow(/not.null/i);
  const results = await Promise.allSettled([add(3), add(4, null, 5), add(6)]);
  expect(results.map(({ reason }) => reason?.message)).toEqual([
    undefined,
    expect.stringMatching(/not.null/i),
    undefined,
  ]);
  expect((await store.read.ticks.list({ automationId: 1 }, { limit: 9 })).items).toEqual([tick(6), tick(3)]);
});

it("keeps any text as it came, and finds nothing by an odd name", async () => {
  const rig = await startRig();
  const data = { "a\u0000b": "\u0000 \ud800 \\u0000 \ud83d\ude00 ' \" ? @name $1", big: 2 ** 53 - 1, small: 1e-7 };
  await rig.publish(
    manual([{ id: "oops", type: "fail", message: "{{ trigger.data['a\\u0000b'] }}" }], { title: "\u0000" }),
  );
  const { id } = await rig.start({ data, key: "ключ ' ?" });
  expect(await rig.run(id)).toMatchObject({ trigger: { data }, error: { message: data["a\u0000b"] } });
  expect(await rig.runs(`key=${encodeURIComponent("ключ ' ?")}`)).toHaveLength(1);
  for (const path of ["runs", "automations", "events"])
    expect((await rig.request("GET", `/v1/${path}/a%00b`)).status).toBe(404);
});
