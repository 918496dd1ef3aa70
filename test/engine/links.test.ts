import { describe, expect, it, onTestFinished, vi } from "vitest";
import { SqlRuns } from "../../src/store/sql/runs.ts";
import { accept, defer, mail, PUBLIC_URL, startMessageRig, urlsIn, visit } from "../support/messages.ts";
import { manual, NOTE, onEvent, pause, SECRET_KEY } from "../support/rig.ts";

const YES = '{{ link("decided", {"ok": true}, "Approve") }}';
const NO = '{{ link("decided", {"ok": false}, "Decline") }}';
const ASK = mail({ text: `${YES} ${NO}` });
const WAIT = { id: "answer", type: "wait", event: "decided", timeout: "1d" };
const RECORDED = "Thank you. Your answer is recorded.";
const LATE = "The answer came too late.";

async function ask(steps = [ASK, WAIT], { key = undefined, settings = {}, ...options } = {}) {
  const rig = await startMessageRig(options);
  await rig.publish(manual(steps, { settings }));
  const start = async (body = { key }) => {
    const { id } = await rig.start(body);
    const [yes, no] = urlsIn(rig.sent.at(-1).input.text);
    return { id, yes, no };
  };
  const use = async (url) => (await visit(rig, "POST", url)).text;
  const events = async () => (await rig.get("/v1/events?type=decided")).data;
  return { rig, start, use, events, ...(await start()) };
}

describe.each([["order-1"], [undefined]])("a run with the key %s", (key) => {
  it("takes the first answer, which a GET does not give", async () => {
    const { rig, id, yes, no, use, events } = await ask(undefined, { key });
    expect(await visit(rig, "GET", yes)).toMatchObject({ status: 200, text: "Approve Confirm" });
    await visit(rig, "HEAD", yes);
    expect(await events()).toEqual([]);

    const pages = await Promise.all([no, yes, no].map(use));
    const [event, ...others] = await events();
    const label = event.data.ok ? "Approve" : "Decline";
    expect(others).toEqual([]);
    expect(pages.sort()).toEqual([
      `${RECORDED} ${label}`,
      ...Array(2).fill(`This has already been answered. ${label}`),
    ]);
    expect((await visit(rig, "GET", yes)).text).toBe(`This has already been answered. ${label}`);
    expect(event).toMatchObject({
      key: key ?? null,
      source: { type: "link", name: id, step: "mail" },
      effects: [{ outcome: "woke", run_id: id }],
    });
    const { status, steps } = await rig.run(id);
    expect(status).toBe("succeeded");
    expect(steps[0].answer).toEqual({ label, at: rig.now, event_id: event.id, is_late: false });
    expect(steps[1].output).toMatchObject({ key: key ?? null, data: event.data });
  });

  it("keeps an early answer for its wait, and no other run takes it or is cancelled", async () => {
    const settings = { cancel_on: { event: "decided", where: "!event.data.ok" } };
    const { rig, id, yes, start, use } = await ask([ASK, pause("5s"), WAIT], { key, settings });
    const [second, third] = [await start(), await start()];
    expect(await use(yes)).toBe(`${RECORDED} Approve`);
    expect(await use(second.no)).toBe(`${RECORDED} Decline`);
    await rig.restartAt(rig.now);
    await rig.runFor("5s");

    const statuses = await Promise.all([id, second.id, third.id].map(async (each) => (await rig.run(each)).status));
    expect(statuses).toEqual(["succeeded", "cancelled", "waiting"]);
    expect((await rig.request("POST", `/v1/runs/${second.id}/retry`)).body.code).toBe("cancelled_by_event");
    await rig.post(`/v1/runs/${third.id}/cancel`);
    await rig.post(`/v1/runs/${third.id}/retry`);
    await use(third.yes);
    expect((await rig.run(third.id)).status).toBe("succeeded");
  });

  it("is heard by a trigger after the run has ended", async () => {
    const { rig, yes, no, start, use } = await ask([ASK], { key });
    await rig.publish(onEvent({ event: "decided", where: "event.data.ok" }, [NOTE], { name: "pay" }));
    expect(await use((await start()).no)).toBe(`${LATE} Decline`);
    expect(await use(yes)).toBe(`${RECORDED} Approve`);
    await use(no);
    expect(await rig.runs("automation=pay")).toMatchObject([{ key: key ?? null, trigger: { data: { ok: true } } }]);
  });
});

it.each([
  ["has timed out, and the run has ended", [ASK, WAIT], LATE],
  ["has timed out, and no other lies ahead", [ASK, { ...WAIT, on_timeout: "pause" }, pause("9d")], LATE],
  ["lies on another path", [{ ...ASK, on_error: "answer" }, { ...pause("9d"), next: "end" }, WAIT], LATE],
  ["wants another answer", [ASK, { ...WAIT, timeout: "9d", where: "!event.data.ok" }], LATE],
  ["ahead wants another answer", [ASK, pause("9d"), { ...WAIT, where: "!event.data.ok" }], LATE],
  [
    "has timed out, and another lies ahead",
    [ASK, { ...WAIT, on_timeout: "pause" }, pause("9d"), { ...WAIT, id: "again" }],
    RECORDED,
  ],
])("tells whether the answer counts when the wait %s", async (_name, steps, words) => {
  const { rig, id, yes, no, use } = await ask(steps);
  await rig.skipTo(new Date(Date.parse(rig.now) + 86_400_000).toISOString());
  expect(await use(yes)).toBe(`${words} Approve`);
  expect((await rig.run(id)).steps[0].answer.is_late).toBe(words === LATE);
  expect((await visit(rig, "GET", no)).text).toContain(words === LATE ? LATE : "already been answered");
});

it("does nothing for a run that was cancelled or replaced", async () => {
  const { rig, yes, start, use, events } = await ask(undefined, { key: "order-1", settings: { overlap: "replace" } });
  const newer = await start();
  expect(await visit(rig, "POST", yes)).toMatchObject({ status: 410, text: "This link is no longer valid. Approve" });
  await rig.post(`/v1/runs/${newer.id}/cancel`);
  expect(await use(newer.yes)).toBe("This link is no longer valid. Approve");
  expect(await events()).toEqual([]);
});

it.each([
  ["30d", "7d", "2027-06-02T08:00:30Z"],
  ["to a later deadline", "60d", "2027-07-02T08:00:30Z"],
])("lasts %s, and keeps its run from being pruned until then", async (_name, time_limit, end) => {
  const { rig, id, yes } = await ask([ASK], { settings: { time_limit }, retention: "1d" });
  await rig.restartAt(new Date(Date.parse(end) - 1000).toISOString());
  expect((await visit(rig, "GET", yes)).text).toBe("Approve Confirm");
  await rig.runFor("1s");
  expect(await visit(rig, "POST", yes)).toMatchObject({ status: 410, text: "This link has expired. Approve" });
  await rig.restartAt(rig.now);
  expect((await rig.request("GET", `/v1/runs/${id}`)).status).toBe(404);
  expect(await rig.sql.rows("SELECT * FROM run_links")).toEqual([]);
});

it("lets the pruner pass the runs that links keep, a page at a time, and then rest", async () => {
  const rig = await startMessageRig({ retention: "1d" });
  await rig.publish(onEvent({ event: "asked" }, [mail({ text: YES })]));
  await rig.publish(manual([NOTE], { name: "plain" }));
  await rig.post("/v1/events", Array(300).fill({ type: "asked" }));
  await rig.runFor("1s");
  const { id } = await rig.start({}, "plain");
  const prune = vi.spyOn(SqlRuns.prototype, "prune");
  onTestFinished(() => prune.mockRestore());
  await rig.skipFor("2d", "2d");
  expect((await rig.request("GET", `/v1/runs/${id}`)).status).toBe(404);
  expect(await rig.runs("status=succeeded")).toHaveLength(300);
  const steps = await Promise.all(prune.mock.results.map(({ value }) => value));
  expect(steps.map(({ count, next }) => [count, next !== null])).toEqual([
    [0, true],
    [1, false],
    [0, true],
    [0, false],
  ]);
});

it("sends the same tokens on every attempt, and stores and shows none", async () => {
  const rig = await startMessageRig();
  await rig.succeed("PUT", "/v1/vars/who", { value: "Ada" });
  const own = '{{ link("decided", 1, "For " + vars.who) }}';
  await rig.publish(manual([mail({ text: `${YES} ${own}`, html: `<a href="${YES}">Yes</a>` })]));
  rig.onSend = ({ input, resolve }) =>
    resolve({ outcome: "failed", error: { code: "smtp_deferred", message: `Spam: ${input.text}` }, isRetryable: true });
  const { id } = await rig.start();
  await rig.succeed("PUT", "/v1/vars/who", { value: "Bo" });
  rig.onSend = accept;
  rig.site.publicUrl = "https://moved.example.org";
  await rig.restartAt(rig.now);
  await rig.runFor("1m");

  const [first, second] = rig.sent.map(({ input }) => input);
  const urls = urlsIn(first.text);
  expect(second).toEqual(first);
  expect(urls).toEqual(Array(2).fill(expect.stringMatching(/\/l\/[A-Za-z0-9]{22}$/)));
  expect(urlsIn(first.html)).toEqual([urls[0]]);
  const run = await rig.run(id);
  expect(run.steps[0].input.text).toBe(`${PUBLIC_URL}/l/********link-1******** ${PUBLIC_URL}/l/********link-2********`);
  expect(run.steps[0].links).toEqual([
    { event: "decided", data: { ok: true }, label: "Approve" },
    { event: "decided", data: 1, label: "For Ada" },
  ]);
  const tables = await rig.database.tablesWith(rig.sql, "workspace_id");
  const stored = JSON.stringify(await Promise.all(tables.map((table) => rig.sql.rows(`SELECT * FROM ${table}`))));
  for (const url of urls) expect(stored + JSON.stringify(run)).not.toContain(url.slice(-22));
  expect((await visit(rig, "GET", urls[1])).text).toBe("For Ada Confirm");
});

it("leaves data as it is, in the message and on the page", async () => {
  const text = '{{ trigger.data.note }} {{ url_encode(link("decided", {}, trigger.data.label)) }}';
  const rig = await startMessageRig();
  await rig.publish(manual([mail({ text })]));
  const note = `${PUBLIC_URL}/l/********link-1********`;
  await rig.start({ data: { note, label: '<b>"Yes"</b>\n& more' } });
  const [sentNote, encoded] = rig.sent[0].input.text.split(" ");
  expect(sentNote).toBe(note);
  const { html, headers } = await visit(rig, "GET", decodeURIComponent(encoded));
  expect(html).toContain('<h1 dir="auto">&#60;b&#62;&#34;Yes&#34;&#60;/b&#62; &#38; more</h1>');
  expect(html).not.toMatch(/<b>|<script/);
  expect(headers).toMatchObject({ "referrer-policy": "no-referrer", "cache-control": "no-store" });
});

it("knows no altered token, and none from a preview or a test", async () => {
  const { rig, yes, events } = await ask();
  const altered = yes.slice(0, -1) + (yes.endsWith("a") ? "b" : "a");
  expect(await visit(rig, "POST", altered)).toMatchObject({ status: 404, text: expect.stringContaining("not valid") });
  expect((await visit(rig, "GET", altered, undefined, { "accept-language": "de-AT,en" })).text).toContain("ungültig");

  const automation = manual([ASK, WAIT]);
  await rig.post("/v1/test-step", { automation, step: "mail" });
  const { steps } = await rig.post("/v1/preview", { automation });
  for (const { text } of [rig.sent.at(-1).input, steps[0].input])
    expect((await visit(rig, "POST", urlsIn(text)[0])).text).toContain("from a preview or a test");
  expect(await events()).toEqual([]);
});

it("takes an answer while its mail is still being retried, and says so if the store is away", async () => {
  const rig = await startMessageRig();
  await rig.publish(manual([ASK, WAIT]));
  rig.onSend = defer;
  const { id } = await rig.start();
  const [yes] = urlsIn(rig.sent[0].input.text);
  const allowWrites = await rig.refuseWrites();
  expect(await visit(rig, "POST", yes)).toMatchObject({ status: 503, text: expect.stringContaining("try again") });
  await allowWrites();
  expect((await visit(rig, "POST", yes)).text).toBe(`${RECORDED} Approve`);
  rig.onSend = accept;
  await rig.runFor("1m");
  expect((await rig.run(id)).status).toBe("succeeded");
});

it("speaks the step's language, or English around a label in another", async () => {
  const { rig, start } = await ask([{ ...ASK, language: "{{ trigger.data.?language }}" }, WAIT]);
  const pageIn = async (language) => visit(rig, "GET", (await start({ data: { language } })).yes);
  expect(await pageIn("de-AT")).toMatchObject({
    text: "Approve Bestätigen",
    html: expect.stringContaining('<html lang="de">'),
  });
  expect((await pageIn("fi")).html).toMatch(/<html lang="en">.*<h1 dir="auto" lang="fi">Approve.*Confirm/s);
});

it("takes a link that an upgrade has corrected, and gives its event the run's subject", async () => {
  const { rig, use, events } = await ask();
  await rig.publish(manual([{ ...ASK, retry: { attempts: 1 } }, WAIT]));
  rig.onSend = defer;
  const { id } = await rig.start({ subject: "customer-7" });
  await rig.publish(manual([{ ...ASK, text: ASK.text.replace("true", '"yes"') }, WAIT]));
  await rig.post(`/v1/runs/${id}/upgrade`);
  rig.onSend = accept;
  await rig.post(`/v1/runs/${id}/retry`);
  await use(urlsIn(rig.sent.at(-1).input.text)[0]);
  expect(await events()).toMatchObject([
    { data: { ok: "yes" }, subject: "customer-7", effects: [{ outcome: "woke" }] },
  ]);
});

it("keeps its tokens when the secret key is changed", async () => {
  const rig = await startMessageRig();
  await rig.publish(manual([ASK, WAIT]));
  rig.onSend = defer;
  await rig.start();
  rig.secretKeys = ["another-secret-key-for-tests-0123456789", SECRET_KEY];
  await rig.restartAt(rig.now);
  await rig.post("/v1/secrets/rekey");
  rig.secretKeys.pop();
  await rig.restartAt(rig.now);
  await rig.runFor("3s");
  expect(rig.sent[1].input).toEqual(rig.sent[0].input);
  expect((await visit(rig, "POST", urlsIn(rig.sent[0].input.text)[0])).text).toBe(`${RECORDED} Approve`);
});

it("needs --public-url to publish, and to run", async () => {
  const { rig } = await ask();
  await rig.succeed("PUT", "/v1/topics/news", {});
  rig.site.publicUrl = undefined;
  await rig.restartAt(rig.now);
  const refused = await rig.request("POST", "/v1/publish", {
    automations: [manual([ASK, mail({ id: "b", topic: "news" })])],
  });
  const problem = { code: "no_public_url", message: expect.stringContaining("--public-url") };
  expect(refused.body.problems).toMatchObject([problem, problem]);
  expect((await rig.run((await rig.start()).id)).error).toMatchObject(problem);
});
