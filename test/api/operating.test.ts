// What operators are told of runs and events, and starting a run again.
import { expect, it } from "vitest";
import { addMember } from "../support/people.ts";
import { at, CALL, manual, NOTE, onEvent, pause, startRig } from "../support/rig.ts";

const WAIT = { id: "reply", type: "wait", event: "paid" };
const refusal = async (rig, url, body) => {
  const { code, detail } = (await rig.request("POST", url, body)).body;
  return `${code}: ${detail}`;
};

it("names the run that an event replaced, and who sent the event", async () => {
  const rig = await startRig();
  await rig.publish(onEvent({ event: "booked" }, [pause("1h")], { settings: { overlap: "replace" } }));
  await rig.send({ type: "booked", key: "a" });
  const member = await addMember(rig, "operator");
  await member.request("POST", "/v1/events", { type: "booked", key: "a" });
  const [newer, older] = await rig.runs();
  const [byHand, byProgram] = (await rig.get("/v1/events")).data;
  expect(byHand.effects.map(({ outcome, run_id }) => [outcome, run_id])).toEqual([
    ["started", newer.id],
    ["replaced", older.id],
  ]);
  expect([byHand.source, byProgram.source]).toEqual([
    { type: "person", name: member.email },
    { type: "api", name: null },
  ]);
});

it("gives the true reason why an event is not replayed", async () => {
  const rig = await startRig();
  await rig.publish(onEvent({ event: "booked" }));
  await rig.publish(manual([NOTE], { name: "other" }));
  const replay = async (type, body = {}) =>
    refusal(rig, `/v1/events/${(await rig.post("/v1/events", { type })).id}/replay`, body);
  expect(await replay("paid")).toMatch(/^nothing_to_replay: No published automation starts on "paid"/);
  expect(await replay("booked", { automation: "other" })).toMatch(/No live version of other starts on "booked"/);
  expect(await replay("booked", { automation: "job" })).toMatch(/The automation job has had its run/);
  expect(await replay("booked")).toMatch(/Every automation with this type of event has had its run/);
});

it("pages an event's effects past 1,000", async () => {
  const rig = await startRig();
  await rig.publish(onEvent({ event: "booked" }, [WAIT]));
  for (const count of [1000, 3]) await rig.post("/v1/events", Array(count).fill({ type: "booked", key: "a" }));
  const { id } = await rig.post("/v1/events", { type: "paid", key: "a" });
  const first = await rig.get(`/v1/events/${id}/effects?limit=1000`);
  const rest = await rig.get(`/v1/events/${id}/effects?cursor=${first.next_cursor}`);
  expect(await rig.get(`/v1/events/${id}`)).toMatchObject({ effects: first.data, effect_count: 1003 });
  expect(rest.next_cursor).toBeNull();
  expect(new Set([...first.data, ...rest.data].map(({ run_id }) => run_id)).size).toBe(1003);
  const listed = (await rig.get("/v1/events?limit=998")).data.map(({ effects, effect_count }) => [
    effects.length,
    effect_count,
  ]);
  expect(listed).toEqual([[10, 1003], ...Array(997).fill([1, 1])]);
});

it("counts no run that waits for an event for a bulk wake, but lists and cancels it as waiting", async () => {
  const rig = await startRig();
  await rig.publish(manual([pause("1h"), WAIT]));
  await rig.start({ key: "listening" });
  await rig.skipTo(at("09:01"));
  await rig.start({ key: "delayed" });
  const count = async (action) => (await rig.post("/v1/bulk", { action, filter: {}, dry_run: true })).total;
  expect([await count("wake"), await count("cancel"), (await rig.runs("status=waiting")).length]).toEqual([1, 2, 2]);
  const { id } = await rig.post("/v1/bulk", { action: "wake", filter: {} });
  const { total, done, refused } = await rig.get(`/v1/bulk/${id}`);
  expect([total, done, refused]).toEqual([1, 1, {}]);
});

it("warns of a wake time outside the window, or past the delay's last instant", async () => {
  const rig = await startRig();
  const window = { timezone: "Europe/Berlin", from: "12:00", to: "17:00", weekdays: ["mon", "tue"] };
  await rig.publish(manual([{ ...pause("1d"), window, not_after: "2027-05-10T00:00Z" }, CALL]));
  const { id, wake_at } = await rig.start({});
  const warnings = async (time = "") => (await rig.get(`/v1/runs/${id}/wake-warnings?at=${time}`)).warnings.join();
  expect(await warnings(at("10:00"))).toBe("");
  expect(await warnings()).toMatch(
    /10:00.* is outside the window \(12:00 to 17:00, Europe\/Berlin\)\. The run goes on/,
  );
  expect(await warnings("2027-05-05T11:00Z")).toMatch(/outside the window.* is a Wednesday\./);
  expect(await warnings("2027-05-10T11:00Z")).toMatch(/only before .*02:00.* \(Europe\/Berlin\)/);
  expect((await rig.run(id)).wake_at).toBe(wake_at);

  rig.onSend = (attempt) => attempt.answer(503);
  await rig.skipTo(wake_at);
  expect((await rig.run(id)).waiting.reason).toBe("retry");
  expect(await warnings("2027-05-04T20:00Z")).toMatch(/is outside the window/);
});

it("starts a finished run again on the live version, with the data that views mask", async () => {
  const rig = await startRig();
  const token = "a-token-of-some-length-0123456789";
  await rig.publish(onEvent({ event: "booked" }, [pause("1s"), { id: "stop", type: "fail", message: "no" }]));
  await rig.send({ type: "booked", key: "a", data: { access_token: token } });
  const [old] = await rig.runs();
  const url = `/v1/runs/${old.id}/start-again`;
  expect(await refusal(rig, url)).toMatch(/^run_active/);
  await rig.runFor("1s");
  const json = { sent: "{{ trigger.data.access_token }}", event: "{{ trigger.event }}", key: "{{ run.key }}" };
  await rig.publish(onEvent({ event: "booked" }, [{ ...CALL, json }]));

  const again = await rig.post(url, undefined, { "idempotency-key": "once" });
  expect((await rig.post(url, undefined, { "idempotency-key": "once" })).id).toBe(again.id);
  expect(again).toMatchObject({ version: 2, key: "a", trigger: { ...old.trigger, type: "manual", repeat_of: old.id } });
  expect(rig.sent.map(({ input }) => input.json)).toEqual([{ sent: token, event: "booked", key: "a" }]);
  expect(JSON.stringify(await rig.run(again.id))).not.toContain(token);
  expect((await rig.run(old.id)).status).toBe("failed");
});

it("does not start again a run that its trigger refused", async () => {
  const rig = await startRig();
  await rig.publish(onEvent({ event: "booked" }, [NOTE], { settings: { overlap: "skip" } }));
  await rig.send({ type: "booked" });
  const [{ id }] = await rig.runs();
  expect(await refusal(rig, `/v1/runs/${id}/start-again`)).toMatch(/^not_repeatable: .*replay the event/);
});
