import { expect, test } from "vitest";
import { LIMITS } from "../../src/core/limits.ts";
import { at, CALL, manual, NOTE, pause, scheduled, startRig } from "../support/rig.ts";

const MAIL = { id: "mail", type: "email", connection: "shop", to: "ada@example.com", subject: "Hi", text: "Hello" };
const SIGNED = { ...CALL, sign: "shop" };
const EXCEPT = { except: { calendar: "shop" } };
const WINDOWED = { ...pause("1m"), id: "windowed", window: { timezone: "UTC", ...EXCEPT } };
const LAST = { ...pause("1d"), id: "last" };
const BIRD = { type: "bird", api_key: "bk_eu1_key", from: "Shop" };

/** One of each kind, all with one name. */
async function startStocked() {
  const rig = await startRig();
  await rig.succeed("PUT", "/v1/secrets/shop", { value: "whsec_c2lnbmluZy1rZXk=" });
  await rig.succeed("PUT", "/v1/connections/shop", { type: "smtp", url: "smtp://example.com", from: "a@example.com" });
  await rig.succeed("PUT", "/v1/calendars/shop", { days: [] });
  return rig;
}

const remove = (rig, kind) => rig.request("DELETE", `/v1/${kind}s/shop`);

test.each([
  ["secret", "in an expression", { ...CALL, json: "{{ secrets.shop }}" }],
  ["secret", "to sign with", SIGNED],
  ["connection", "to mail through", MAIL],
  ["calendar", "in a window", WINDOWED],
])("a %s that a run of an older version needs %s stays until the run has passed that step", async (kind, _, step) => {
  const rig = await startStocked();
  await rig.publish(manual([pause("1m"), step, LAST]));
  const { id } = await rig.start();
  for (const message of ["shop", "third"]) await rig.publish(manual([{ ...NOTE, message }]));
  expect((await remove(rig, kind)).body).toMatchObject({
    status: 409,
    code: `${kind}_in_use`,
    detail: `The ${kind} "shop" cannot be deleted while active runs of an older version need it, such as ${id} on version 1 of "job". Wait for them, or cancel them.`,
  });
  for (const other of ["secret", "connection", "calendar"].filter((each) => each !== kind))
    expect((await remove(rig, other)).status).toBe(204);

  for (const time of ["08:02", "08:04"]) await rig.skipTo(at(time));
  expect((await rig.run(id)).waiting.step).toBe("last");
  expect((await remove(rig, kind)).status).toBe(204);
  await rig.skipTo("2027-05-05T00:00Z");
  expect((await rig.run(id)).status).toBe("succeeded");
});

test("a connection keeps its kind while such a run needs it, and may change otherwise", async () => {
  const rig = await startStocked();
  await rig.publish(manual([pause("1m"), MAIL]));
  const { id } = await rig.start();
  await rig.publish(manual([NOTE]));
  expect((await rig.request("PUT", "/v1/connections/shop", BIRD)).body.code).toBe("connection_in_use");
  await rig.succeed("PUT", "/v1/connections/shop", { type: "smtp", url: "smtp://example.org", from: "a@example.org" });
  await rig.post(`/v1/runs/${id}/cancel`);
  await rig.succeed("PUT", "/v1/connections/shop", BIRD);
});

test.each([
  ["in flight", () => {}],
  ["backing off", (attempt) => attempt.answer(503)],
])("a run needs what its action uses while that is %s", async (_, onSend) => {
  const rig = await startStocked();
  rig.onSend = onSend;
  await rig.publish(manual([WINDOWED, SIGNED]));
  await rig.start();
  await rig.publish(manual([NOTE]));
  await rig.skipTo(at("08:02"));
  expect(rig.sent).toHaveLength(1);
  expect([(await remove(rig, "secret")).status, (await remove(rig, "calendar")).status]).toEqual([409, 409]);
});

test.each([
  [[LAST, CALL], 409],
  [[LAST, NOTE], 204],
])("a schedule's calendar is needed only by a run with an action ahead: %#", async (steps, status) => {
  const rig = await startStocked();
  await rig.publish(scheduled({ repeat: "day", at: "09:00", ...EXCEPT }, steps));
  await rig.skipTo(at("09:00"));
  expect(await rig.runs("status=waiting")).toHaveLength(1);
  await rig.publish(manual([NOTE]));
  expect((await remove(rig, "calendar")).status).toBe(status);
});

test("a run that is in line needs all that its version uses", async () => {
  const rig = await startStocked();
  await rig.publish(manual([SIGNED, LAST], { settings: { overlap: "queue" } }));
  await rig.start({ key: "a" });
  const held = await rig.start({ key: "a" });
  await rig.publish(manual([NOTE]));
  expect((await remove(rig, "secret")).body.detail).toContain(held.id);
});

test("the one run that needs it is found behind a page of runs that do not", async () => {
  const rig = await startStocked();
  await rig.publish(manual([pause("{{ trigger.data.pause }}"), SIGNED, LAST]));
  const { id } = await rig.start({ data: { pause: "1h" } });
  const startOne = () => rig.engine.runs.start(1, "job", { data: { pause: "1s" } });
  await Promise.all(Array.from({ length: LIMITS.pageSize + 1 }, startOne));
  await rig.runFor("2s");
  await rig.publish(manual([NOTE]));
  expect((await remove(rig, "secret")).body.detail).toContain(id);
  await rig.post(`/v1/runs/${id}/cancel`);
  expect((await remove(rig, "secret")).status).toBe(204);
});

test("a run needs what lies on the path that it takes if its action turns out too late", async () => {
  const rig = await startStocked();
  rig.onSend = (attempt) => attempt.answer(503);
  const delay = { ...pause("1m"), not_after: at("09:00"), on_past: "sorry" };
  await rig.publish(manual([delay, { ...CALL, next: "end" }, { ...SIGNED, id: "sorry" }]));
  await rig.start();
  await rig.publish(manual([NOTE]));
  await rig.skipTo(at("08:02"));
  expect(rig.sent).toHaveLength(1);
  expect((await remove(rig, "secret")).status).toBe(409);
});
