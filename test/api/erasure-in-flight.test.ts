import { expect, it } from "vitest";
import { CALL, manual, startRig } from "../support/rig.ts";
import { erase, placesOf } from "../support/subjects.ts";

/** Zelda's request is in flight, and another's run is queued behind it. */
async function startSending() {
  const rig = await startRig();
  const steps = [
    { ...CALL, timeout: "5m" },
    { ...CALL, id: "next" },
  ];
  await rig.publish(manual(steps, { settings: { concurrency: 1 } }));
  rig.onSend = () => {};
  await rig.start({ subject: "zelda" });
  const other = await rig.start({ subject: "other" });
  const answer = rig.request("DELETE", "/v1/subjects/zelda");
  await expect.poll(() => rig.runs("status=cancelled")).toHaveLength(1);
  return { rig, other, answer };
}

it("an erasure waits for an attempt in flight, which keeps its place, and leaves nothing of its answer", async () => {
  const { rig, other, answer } = await startSending();
  await rig.skipFor("4s", "1s");
  expect(rig.sent).toHaveLength(1);
  rig.sent[0].answer(200, {}, { name: "zelda" });
  await rig.skipFor("2s", "1s");
  expect(await answer).toMatchObject({ status: 200, body: { cancelled: 1, removed: { runs: 1 } } });
  expect(rig.sent.slice(1)).toMatchObject([{ input: { json: { run: other.id } } }]);
  expect([await placesOf(rig, "zelda"), rig.errors]).toEqual([[], []]);
});

it("an erasure stops waiting after 30 seconds, and asking again finishes it", async () => {
  const { rig, answer } = await startSending();
  await rig.skipFor("31s", "1s");
  expect(await answer).toMatchObject({ status: 409, body: { code: "still_sending" } });
  expect(rig.sent).toHaveLength(1);
  rig.sent[0].answer(200);
  await rig.settle();
  expect((await erase(rig, "zelda")).removed.runs).toBe(1);
  expect(await placesOf(rig, "zelda")).toEqual([]);
});
