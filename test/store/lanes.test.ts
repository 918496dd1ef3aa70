import { expect, it } from "vitest";
import { deliveryTo } from "../../src/store/deliveries.ts";
import { manual, NOTE, startRig } from "../support/rig.ts";

/** Stores a delivery for each key, in this order, and gives the function that lists their lanes. */
async function backlogOf(keys) {
  const rig = await startRig();
  await rig.publish(manual([NOTE]));
  const [automationId] = await rig.sql.column("SELECT id FROM automations");
  const source = { type: "api" };
  const deliveries = keys.map((key, index) =>
    deliveryTo(automationId, { workspaceId: 1, key, source, seq: index + 1, acceptedAt: 0 }, "runs"),
  );
  await rig.store.write((transaction) => transaction.deliveries.change([], deliveries));
  return async (except, limit) => {
    const [lanes] = await rig.store.read.deliveries.oldestLanes([{ automationId, except, limit }]);
    for (const lane of lanes) expect(lane).toMatchObject({ workspaceId: 1, automationId });
    return lanes.map(({ key }) => key);
  };
}

it("lists the lanes of the oldest deliveries first", async () => {
  const lanes = await backlogOf(["long", "long", "z", "long", "a", "z", "m"]);
  expect(await lanes([], 3)).toEqual(["long", "z"]);
  expect(await lanes(["long"], 9)).toEqual(["z", "a", "m"]);
  expect(await lanes(["long", "z", "a", "m"], 9)).toEqual([]);
});

it("finds those behind a long lane by their keys, instead of reading through it", async () => {
  const lanes = await backlogOf([...Array(1100).fill("long"), "z", "a", "z", "m"]);
  expect(await lanes([], 9)).toEqual(["long"]);
  expect(await lanes(["long"], 9)).toEqual(["a", "m", "z"]);
  expect(await lanes(["long", "a"], 1)).toEqual(["m"]);
  expect(await lanes(["long", "z", "a", "m"], 9)).toEqual([]);
});
