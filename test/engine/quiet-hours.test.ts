import { describe, expect, it } from "vitest";
import { at, CALL, manual, NOTE, startRig } from "../support/rig.ts";

const TOMORROW = "2027-05-04T08:00:00.000Z";
const call = (id, more = {}) => ({ ...CALL, id, url: `https://example.com/${id}`, ...more });
const text = (id) => ({ id, type: "sms", connection: "texts", to: "+14155550123", text: id });
const note = (id, more = {}) => ({ ...NOTE, id, ...more });
const window = { timezone: "UTC", from: "08:00", to: "08:01" };
const quiet = (more = {}) => ({ id: "quiet", type: "delay", window, ...more });
const path = (run) => run.steps.map(({ id, is_past }) => (is_past ? `${id} past` : id));
const sent = (rig) => rig.sent.map(({ input, at }) => [input.text ?? input.url.split("/").at(-1), at]);

/** The window closes 30 seconds after the rig starts. */
async function rigWith(steps, settings = {}) {
  const rig = await startRig();
  const connection = { type: "twilio", account_sid: "AC1", auth_token: "a-token", from: "+14155550100" };
  await rig.succeed("PUT", "/v1/connections/texts", connection);
  await rig.publish(manual(steps, { settings }));
  return rig;
}

const RATE = { rate: { limit: 1, per: "20s" } };

describe("a delay's window", () => {
  it("holds the actions that a rate has pushed past its end, and they use up no attempt", async () => {
    const rig = await rigWith([quiet(), call("first")], RATE);
    const runs = [await rig.start(), await rig.start(), await rig.start()];
    await rig.runTo(at("08:03:00"));
    expect(rig.sent.map(({ at }) => at)).toEqual([at("08:00:30"), at("08:00:50")]);
    const held = await rig.run(runs[2].id);
    expect(held).toMatchObject({ status: "waiting", waiting: { step: "first", until: TOMORROW } });
    expect(held.steps[1]).toMatchObject({ held_until: TOMORROW, attempts: [] });
    expect(held.steps[1].reasons[0]).toContain("is outside the window");
    await rig.restartAt(TOMORROW);
    expect(rig.sent[2].at).toBe(TOMORROW);
    expect((await rig.run(held.id)).status).toBe("succeeded");
  });

  it.each([{ until: "2020-01-01T00:00Z" }, { not_after: "2020-01-01T00:00Z" }])(
    "holds on the way by on_past, after %j",
    async (late) => {
      const rig = await rigWith([quiet({ ...late, on_past: "sorry", next: "end" }), text("sorry")]);
      await rig.skipTo(at("21:30"));
      await rig.start();
      await rig.skipTo(TOMORROW);
      expect(sent(rig)).toEqual([["sorry", TOMORROW]]);
    },
  );

  it("holds a retry", async () => {
    const rig = await rigWith([quiet(), call("first", { retry: { attempts: 2, backoff: "1m" } })]);
    rig.onSend = (attempt) => attempt.answer(rig.sent.length === 1 ? 503 : 200);
    await rig.start();
    await rig.runTo(at("08:03:00"));
    await rig.skipTo(TOMORROW);
    expect(rig.sent.map(({ at }) => at)).toEqual([at("08:00:30"), TOMORROW]);
  });

  it("holds for every message up to the next delay, and for no later request", async () => {
    const later = { id: "later", type: "delay", for: "1m" };
    const steps = [quiet(), call("first"), call("second"), text("held"), later, text("free")];
    const rig = await rigWith(steps, { rate: { limit: 1, per: "40s" } });
    await rig.start();
    await rig.runTo(at("08:03:00"));
    await rig.skipTo(TOMORROW);
    await rig.runFor("2m");
    expect(sent(rig)).toEqual([
      ["first", at("08:00:30")],
      ["second", at("08:01:10")],
      ["held", TOMORROW],
      ["free", "2027-05-04T08:01:00.000Z"],
    ]);
  });

  it("is overruled by an operator who wakes the delay, or the action that it holds", async () => {
    const rig = await rigWith([quiet(), text("one"), text("two")], RATE);
    const [, heldAtAction] = [await rig.start(), await rig.start()];
    await rig.runTo(at("08:05:00"));
    const heldAtDelay = await rig.start();
    for (const { id } of [heldAtAction, heldAtDelay]) {
      await rig.post(`/v1/runs/${id}/wake`);
      await rig.runFor("1m");
      expect((await rig.run(id)).status).toBe("succeeded");
    }
  });
});

describe("a delay's not_after", () => {
  const limited = (more) => quiet({ window: undefined, for: "0s", not_after: at("08:00:50"), ...more });
  /** Its second action could start only at the very instant of `not_after`. */
  async function lateRun(steps) {
    const rig = await rigWith(steps, RATE);
    const { id } = await rig.start();
    await rig.runTo(at("08:02:00"));
    return { rig, run: await rig.run(id) };
  }

  it("ends a run whose message is too late", async () => {
    const { rig, run } = await lateRun([limited(), call("first"), text("late"), note("after")]);
    expect(sent(rig)).toEqual([["first", at("08:00:30")]]);
    expect([run.status, ...path(run)]).toEqual(["succeeded", "quiet", "first", "late past"]);
    expect(run.steps[2].reasons[0]).toContain("may only before");
  });

  it("takes on_past, where the outputs of earlier steps can still be read", async () => {
    const known = { id: "known", type: "set", values: { name: "Ada" } };
    const sorry = note("sorry", { message: "{{ steps.known.name }}", next: "end" });
    const steps = [known, limited({ on_past: "sorry" }), call("first"), { ...text("late"), next: "end" }, sorry];
    for (const order of [steps, [known, { ...steps[1], next: "first" }, sorry, steps[2], steps[3]]]) {
      const { run } = await lateRun(order);
      expect(path(run)).toEqual(["known", "quiet", "first", "late past", "sorry"]);
      expect(run.steps[4].input.message).toBe("Ada");
    }
  });

  it("ends the run where on_past leads to a finished step", async () => {
    const direct = await lateRun([limited({ on_past: "first" }), call("first"), text("late")]);
    expect([direct.run.status, ...path(direct.run)]).toEqual(["succeeded", "quiet", "first", "late past"]);
    const round = await lateRun([
      limited({ next: "first", on_past: "tell" }),
      note("tell"),
      call("first"),
      text("late"),
    ]);
    expect(path(round.run)).toEqual(["quiet", "first", "late past", "tell"]);
    expect(round.rig.sent).toHaveLength(1);
  });

  it("is past at once for an action whose window opens only later", async () => {
    const rig = await rigWith([quiet({ not_after: at("20:00:00") }), call("first")], { rate: { limit: 1, per: "1m" } });
    const [, { id }] = [await rig.start(), await rig.start()];
    await rig.runTo(at("08:02:00"));
    expect(path(await rig.run(id))).toEqual(["quiet", "first past"]);
  });

  it("counts a window that opens at that very instant as past, on the server and in the preview", async () => {
    const steps = [quiet({ for: "1h", not_after: TOMORROW }), call("first")];
    const rig = await rigWith(steps);
    const preview = await rig.post("/v1/preview", { automation: manual(steps), at: rig.now });
    for (const run of [preview, await rig.start()]) expect(path(run)).toEqual(["quiet past"]);
  });
});
