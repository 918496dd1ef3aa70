import { describe, expect, it } from "vitest";
import { CALL, onEvent, startRig } from "../support/rig.ts";

const SMTP = { type: "smtp", url: "smtp://mail.test", from: "Desk <desk@example.com>" };
const MAIL = {
  id: "mail",
  type: "email",
  connection: "mail",
  to: "ann@example.org",
  subject: "{{ run.key }}",
  text: "Hi",
};

/** Attempts stay in flight until `finish` answers them. */
async function startMailRig(connection = {}) {
  const rig = await startRig();
  const open = [];
  rig.onSend = (attempt) => (attempt.type === "http" ? attempt.answer(200) : open.push(attempt));
  const connect = (settings, name = "mail") => rig.succeed("PUT", `/v1/connections/${name}`, settings);
  await connect({ ...SMTP, ...connection });
  return Object.assign(rig, {
    connect,
    // Attempts that start together reach the action in any order.
    subjects: () => open.map(({ input }) => input.subject).sort(),
    forget: () => open.splice(0),
    listen: (name, steps = [MAIL], settings = {}) => rig.publish(onEvent({ event: name }, steps, { name, settings })),
    async burst(type, count) {
      await rig.post(
        "/v1/events",
        Array.from({ length: count }, (_, index) => ({ type, key: `${type}${index}` })),
      );
      await rig.runFor("0s");
    },
    async finish(count = open.length) {
      for (const attempt of open.splice(0, count)) attempt.resolve({ outcome: "succeeded", output: {} });
      await rig.runFor("0s");
    },
  });
}

describe("a connection's concurrency", () => {
  it("is 3 for SMTP, and waiting for it uses up no attempt or timeout", async () => {
    const rig = await startMailRig();
    await rig.listen("news", [{ ...MAIL, timeout: "5s", retry: { attempts: 1 } }]);
    await rig.burst("news", 12);
    for (let first = 0; first < 12; first += 3) {
      await rig.runFor("4s");
      expect(rig.subjects()).toEqual([0, 1, 2].map((index) => `news${first + index}`).sort());
      await rig.finish();
    }
    expect(await rig.totals("news")).toMatchObject({ succeeded: 12 });
    expect(rig.sent).toHaveLength(12);
  });

  it("is shared by automations, which take turns", async () => {
    const rig = await startMailRig({ concurrency: 1 });
    for (const name of ["news", "receipt"]) await rig.listen(name);
    await rig.burst("news", 20);
    await rig.burst("receipt", 2);
    const order = [];
    while (order.length < 6) {
      order.push(rig.subjects().join());
      await rig.finish();
    }
    expect(order).toEqual(["news0", "news1", "receipt0", "news2", "receipt1", "news3"]);
  });

  it("holds up neither another connection nor a request, in the same automation either", async () => {
    const rig = await startMailRig({ concurrency: 1 });
    await rig.connect(SMTP, "other");
    await rig.listen("news", [CALL, { ...MAIL, id: "copy", connection: "other" }, MAIL]);
    await rig.burst("news", 100);
    expect(rig.sent.filter(({ type }) => type === "http")).toHaveLength(100);
    rig.onSend = (attempt) =>
      attempt.input.connection === "other" && attempt.resolve({ outcome: "succeeded", output: {} });
    await rig.finish();
    const through = (name) => rig.sent.filter(({ input }) => input.connection === name).length;
    expect([through("other"), through("mail")]).toEqual([100, 1]);
  });

  it("applies beside the automation's own, and a change applies to runs that wait", async () => {
    const rig = await startMailRig({ concurrency: 1 });
    await rig.listen("news", [MAIL], { concurrency: 4 });
    await rig.burst("news", 10);
    expect(rig.subjects()).toHaveLength(1);
    await rig.connect({ ...SMTP, concurrency: 8 });
    await rig.runFor("1s");
    expect(rig.subjects()).toHaveLength(4);
  });

  it("counts the attempt of a cancelled run until it ends", async () => {
    const rig = await startMailRig({ concurrency: 1 });
    await rig.listen("news");
    await rig.burst("news", 2);
    await rig.post(`/v1/runs/${(await rig.runs("key=news0"))[0].id}/cancel`);
    await rig.runFor("2s");
    expect(rig.subjects()).toEqual(["news0"]);
    await rig.finish();
    expect(rig.subjects()).toEqual(["news1"]);
  });

  it("is free again after a crash, for the attempts that were interrupted", async () => {
    const rig = await startMailRig();
    await rig.listen("news");
    await rig.burst("news", 5);
    rig.forget();
    await rig.restartAt(rig.now);
    await rig.runFor("11s");
    expect(rig.subjects()).toEqual(["news0", "news1", "news2"]);
  });

  it("holds for runs that were stored without their connection", async () => {
    const rig = await startMailRig();
    await rig.listen("news");
    await rig.burst("news", 100);
    await rig.sql.run("UPDATE runs SET connection = ''");
    rig.forget();
    await rig.restartAt(new Date(rig.clock.now() + 60_000).toISOString());
    await rig.runFor("1s");
    while (rig.subjects().length > 0) {
      expect(rig.subjects().length).toBeLessThanOrEqual(3);
      await rig.finish();
    }
    expect(await rig.totals("news")).toMatchObject({ succeeded: 100 });
  });

  it("has no default for SMS, and can be set", async () => {
    const rig = await startMailRig();
    const twilio = { type: "twilio", account_sid: `AC${"0".repeat(32)}`, auth_token: "token", from: "+14155550123" };
    expect(await rig.connect(twilio, "text")).toMatchObject({ concurrency: null });
    await rig.listen("news", [{ id: "text", type: "sms", connection: "text", to: "+14155550124", text: "Hi" }]);
    await rig.burst("news", 10);
    expect(rig.forget()).toHaveLength(10);
    expect(await rig.connect({ ...twilio, concurrency: 12 }, "text")).toMatchObject({ concurrency: 12 });
    await rig.burst("news", 10);
    expect(rig.forget()).toHaveLength(2);
  });

  it.each([0, 1.5, "many"])("cannot be %s", async (concurrency) => {
    const rig = await startRig();
    const { status, body } = await rig.request("PUT", "/v1/connections/mail", { ...SMTP, concurrency });
    expect([status, JSON.stringify(body)]).toEqual([422, expect.stringContaining("concurrency")]);
  });
});
