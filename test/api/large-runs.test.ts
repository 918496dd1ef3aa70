import { expect, it, vi } from "vitest";
import { LIMITS } from "../../src/core/limits.ts";
import { CALL, manual, NOTE, onEvent, pause, startRig } from "../support/rig.ts";

const TOKEN = "fetched-0123456789-abcdef";
const PADDING = ".".repeat(900_000);
const calls = (count) => Array.from({ length: count }, (_, index) => ({ ...CALL, id: `call${index}` }));
const idsOf = (steps) => steps.map(({ id }) => id);

/** Each call is answered with the next body. */
async function runWith(steps, bodies) {
  const rig = await startRig();
  rig.onSend = ({ answer }) => answer(200, {}, bodies.shift());
  await rig.publish(manual(steps));
  const { id } = await rig.start();
  await expect.poll(async () => (await rig.runs())[0].status).toMatch(/waiting|succeeded/);
  return { rig, id };
}

async function pagesOf(rig, id, limit = "") {
  const pages = [];
  for (let cursor = ""; cursor !== null; cursor = pages.at(-1).next_cursor)
    pages.push(await rig.get(`/v1/runs/${id}/steps?limit=${limit}&cursor=${cursor}`));
  return pages;
}

it("gives an ordinary run whole, and the same steps in pages of any size", async () => {
  const { rig, id } = await runWith([NOTE, CALL, pause("1h")], ["ok"]);
  const run = await rig.run(id);
  expect(run).not.toHaveProperty("steps_omitted");
  for (const limit of [1, 2, 3, 4]) {
    const pages = await pagesOf(rig, id, limit);
    expect(pages.flatMap(({ data }) => data)).toEqual(run.steps);
    expect(pages).toHaveLength(Math.ceil(3 / limit));
  }
  expect((await rig.get(`/v1/runs/${id}/steps?cursor=2`)).data).toEqual([]);
});

it("bounds every answer about a large run, and masks in each what only another page reveals", async () => {
  const [first, last] = [`${TOKEN}-first`, "found-at-the-end-9876543210"];
  const bodies = calls(22).map(() => ({ padding: PADDING, echo: `${first} and ${last}` }));
  Object.assign(bodies[0], { access_token: first });
  Object.assign(bodies[21], { access_token: last });
  const steps = [...calls(22), pause("1h"), { id: "stop", type: "fail", message: "{{ steps.call0.body.echo }}" }];
  const { rig, id } = await runWith(steps, bodies);

  const waiting = await rig.run(id);
  expect(waiting.steps_omitted).toBe(12);
  expect(idsOf(waiting.steps)).toEqual(idsOf(steps.slice(12, -1)));
  const pages = await pagesOf(rig, id);
  expect(pages.map(({ data }) => data.length)).toEqual([10, 10, 3]);
  expect(idsOf(pages.flatMap(({ data }) => data))).toEqual(idsOf(steps.slice(0, -1)));

  const answers = [waiting, ...pages];
  for (const action of ["cancel", "retry", "wake"]) answers.push(await rig.post(`/v1/runs/${id}/${action}`));
  for (const answer of answers) {
    const text = JSON.stringify(answer);
    expect(text.length).toBeLessThan(LIMITS.pageBytes + 2 ** 20);
    expect(new Set(text.match(/"echo":"[^"]*"/g))).toEqual(new Set(['"echo":"*** and ***"']));
  }
  expect((await rig.runs())[0].error.message).toBe("*** and ***");
});

it.each([
  ["a timer", pause("1m"), (rig) => rig.runFor("1m")],
  [
    "an event",
    { id: "hold", type: "wait", event: "stop", key: "all" },
    (rig) => rig.post("/v1/events", { type: "stop", key: "all" }),
  ],
])("masks the alerts of large runs that fail after %s, and holds up no other run for it", async (_, hold, release) => {
  const rig = await startRig();
  const padding = PADDING.slice(0, 300_000);
  rig.onSend = ({ input, answer }) => answer(200, {}, { padding, access_token: `${TOKEN}-${input.json.run}` });
  const stop = { id: "stop", type: "fail", message: "Refused: {{ steps.call.body.access_token }}" };
  const tell = { ...CALL, json: { told: "{{ trigger.data.error.message }}" } };
  await rig.publish(manual([CALL, hold, stop]));
  await rig.publish(onEvent({ event: "belfry.run.failed" }, [tell], { name: "alert" }));
  await rig.publish(manual([NOTE], { name: "other" }));
  // More than are searched at a time.
  for (let count = 0; count < 20; count++) await rig.start();

  const { steps } = rig.store.read;
  const list = steps.list;
  let resume = () => {};
  const held = new Promise((resolve) => (resume = resolve));
  const reading = vi.spyOn(steps, "list").mockImplementation((...query) => held.then(() => list(...query)));
  await release(rig);
  expect(reading).toHaveBeenCalledOnce();
  expect((await rig.start({}, "other")).status).toBe("succeeded");
  expect(await rig.totals()).toMatchObject({ waiting: 20 });

  resume();
  await expect.poll(() => rig.runFor("1s").then(() => rig.sent.length)).toBe(40);
  expect(new Set(rig.sent.slice(20).map(({ input }) => input.json.told))).toEqual(new Set(["Refused: ***"]));
  expect(rig.errors).toEqual([]);
});

it("bounds the answer of a repeated start whose run has many large steps", async () => {
  const rig = await startRig();
  const steps = calls(12).map(({ id }) => ({ id, type: "log", message: "{{ trigger.data.text }}".repeat(3) }));
  await rig.publish(manual([...steps, ...steps.map((step) => ({ ...step, id: `${step.id}b` }))]));
  const start = () =>
    rig.post("/v1/automations/job/runs", { data: { text: ".".repeat(200_000) } }, { "idempotency-key": "a" });
  expect((await start()).status).toBe("queued");
  const run = await start();
  expect(JSON.stringify(run).length).toBeLessThan(LIMITS.pageBytes + 2 ** 21);
  expect(run.steps_omitted).toBeGreaterThan(0);
  expect(run.steps[0].id).toBe([...idsOf(steps), ...idsOf(steps).map((id) => `${id}b`)][run.steps_omitted]);
});

it("masks every value of a run that has more credentials than can be kept", async () => {
  const bodies = [..."abc"].map((letter) => ({ password: letter.repeat(900_000), echo: "c".repeat(30), n: 1 }));
  const { rig, id } = await runWith(calls(3), bodies);
  expect((await rig.run(id)).steps[0].output.body).toEqual({ password: "***", echo: "***", n: 1 });
});
