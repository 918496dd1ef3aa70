// What happens while a request's check or YAML is being worked on, away from the store.
import { expect, it } from "vitest";
import { TaskQueue, TasksBusy } from "../../src/tasks/queue.ts";
import { performTask } from "../../src/tasks/tasks.ts";
import { TooCostly } from "../../src/tasks/thread.ts";
import { CALL, manual, NOTE, scheduled, startRig } from "../support/rig.ts";

const saying = (message) => manual([{ ...NOTE, message }]);
const commented = (comment) => `# ${comment}\n${JSON.stringify(saying("old"))}`;

/** `during(name, work)` does the work once, after the next task of that name. */
async function startWatched() {
  const hooks = new Map();
  const run = async (...order) => {
    const result = await new TaskQueue(performTask).run(...order);
    const hook = hooks.get(order[1]);
    hooks.delete(order[1]);
    await hook?.();
    return result;
  };
  return { rig: await startRig({ tasks: { run } }), during: (name, work) => hooks.set(name, work) };
}

it("publishes no draft but the one that it has checked", async () => {
  const { rig, during } = await startWatched();
  await rig.succeed("PUT", "/v1/automations/job", saying("good"));
  during("check", () => rig.succeed("PUT", "/v1/automations/job", saying("{{ broken")));
  expect((await rig.request("POST", "/v1/automations/job/publish")).status).toBe(422);
  expect((await rig.get("/v1/automations/job")).version).toBe(null);
});

it("publishes nothing whose secret was deleted during the check", async () => {
  const { rig, during } = await startWatched();
  await rig.succeed("PUT", "/v1/secrets/KEY", { value: "hunter22" });
  await rig.succeed("PUT", "/v1/automations/job", manual([{ ...CALL, headers: { key: "{{ secrets.KEY }}" } }]));
  during("check", () => rig.succeed("DELETE", "/v1/secrets/KEY"));
  const { body } = await rig.request("POST", "/v1/automations/job/publish");
  expect(body.problems).toMatchObject([{ code: "unknown_secret", path: "steps[0].headers.key" }]);
});

it("keeps the comments that were saved meanwhile", async () => {
  const { rig, during } = await startWatched();
  const save = (body) => rig.succeed("PUT", "/v1/automations/job", JSON.stringify(body));
  await save(commented("first"));
  during("keepComments", () => save(commented("second")));
  expect((await save(saying("new"))).draft_yaml).toMatch(/# second[\s\S]*new/);
});

it.each([
  [new TasksBusy(), 503, "overloaded"],
  [new TooCostly("takes long"), 422, "too_costly"],
])("leaves all long work to tasks, and passes their refusal on: %#", async (refusal, status, code) => {
  let perform = performTask;
  const rig = await startRig({ tasks: new TaskQueue((order) => perform(order)) });
  const automation = scheduled({ repeat: "hour" });
  await rig.publish(automation);
  perform = () => Promise.reject(refusal);
  for (const [route, body] of [
    ...["check", "next", "preview", "forecast"].map((name) => [`POST /v1/${name}`, { automation }]),
    ["POST /v1/publish", { automations: [automation] }],
    ["PUT /v1/automations/job", automation],
    ["POST /v1/automations/job/publish"],
    ["POST /v1/automations/job/revisions", JSON.stringify("name: job")],
    ["GET /v1/automations/job/revisions/1/diff"],
    ["POST /v1/calendars/read", "2027-12-24"],
  ])
    expect((await rig.request(...route.split(" "), body)).body, route).toMatchObject({ status, code });
});
