// A user's program. It is compiled and run in the folder of an install.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { type Automation, Belfry, BelfryError, forecast, type Step } from "belfry";

const shipping = {
  name: "shipping",
  trigger: { type: "manual" },
  steps: [{ id: "payment", type: "wait", event: ["order.paid"] }],
} as const satisfies Automation;

const belfry = new Belfry({ url: process.env.BELFRY_URL ?? "", apiKey: process.env.BELFRY_API_KEY ?? "" });
assert.equal((await belfry.publish(shipping)).change, "created");
const { id } = await belfry.start(shipping.name, { key: "order-17" });
await belfry.send({ type: "order.paid", key: "order-17" });
await belfry.waitForRun(id, { signal: AbortSignal.timeout(60_000) });
for await (const run of belfry.runs({ automation: shipping.name })) console.log(run.key, run.status);

// @ts-expect-error A delay has no such field.
const misspelt: Step = { id: "pause", type: "delay", four: "1s" };
await assert.rejects(belfry.publish({ ...shipping, steps: [misspelt] }), BelfryError);

const trigger = { type: "schedule", cron: "0 9 * * *", timezone: "Europe/Berlin", except: { holidays: "DE" } } as const;
const { ticks } = await forecast({ ...shipping, trigger }, { from: "2027-12-25T00:00Z", to: "2027-12-28T00:00Z" });
assert.equal(ticks.map(({ at }) => at).join(), "2027-12-27T08:00:00.000Z");

const require = createRequire(import.meta.url);
assert.equal(require("belfry").Belfry, Belfry);
assert.throws(() => require("belfry/dist/core/limits.js"), { code: "ERR_PACKAGE_PATH_NOT_EXPORTED" });
