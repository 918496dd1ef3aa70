import { expect, test } from "vitest";
import { mail, startMessageRig, urlsIn, visit } from "../support/messages.ts";
import { at, CALL, manual, NOTE, onEvent, pause, startRig } from "../support/rig.ts";

const say = (text, more = {}) => ({ ...CALL, json: { text }, ...more });
const texts = (rig) => rig.sent.map(({ input }) => input.json.text);
const keys = (rig) => rig.sent.map(({ input }) => input.headers["idempotency-key"]);
const upgrade = (rig, id, body) => rig.request("POST", `/v1/runs/${id}/upgrade`, body);

/** A run of the first steps, with the second ones published after it began. */
async function outdated(before, after, { onSend, ...request } = {}) {
  const rig = await startRig();
  if (onSend) rig.onSend = onSend;
  await rig.publish(Array.isArray(before) ? manual(before) : before);
  const { id } = await rig.start({ key: "ada", ...request });
  await rig.runFor("1s");
  await rig.publish(Array.isArray(after) ? manual(after) : after);
  return { rig, id };
}

test("an upgraded run keeps its wake time and its deadline, and sends the corrected text", async () => {
  const fixed = manual([pause("1h"), say("Hello")], { settings: { time_limit: "2h" } });
  const { rig, id } = await outdated([pause("20d"), say("Helo")], fixed);
  const before = await rig.run(id);
  const { body } = await upgrade(rig, id);

  const upgrades = [{ from: 1, to: 2, at: at("08:00:31"), step: "pause", steps_entered: 1 }];
  expect(body).toEqual({ ...before, version: 2, upgrades });
  expect((await upgrade(rig, id)).body).toEqual(body);
  expect((await upgrade(rig, id, { version: 1 })).body.code).toBe("version_changed");
  await rig.restartAt(before.wake_at);
  expect(texts(rig)).toEqual(["Hello"]);
  expect((await rig.get("/v1/audit")).data[1]).toMatchObject({ action: "run.upgraded", details: { from_version: 1 } });
});

const FETCH = { ...CALL, id: "fetch" };
const SET = { id: "values", type: "set", values: { n: "{{ 7 }}" } };
const BRANCH = { id: "which", type: "branch", cases: [{ when: "false", next: "end" }] };
const PAGES = { items: "response.body", while: "false", query: { page: "2" } };

test.each([
  ["step_removed", [pause("1h")], [{ ...pause("1h"), id: "other" }]],
  ["step_changed", [pause("1h")], [{ id: "pause", type: "wait", event: "paid" }]],
  ["step_fails", [pause("1h")], [{ ...pause("1h"), not_after: "{{ trigger.data.missing }}" }]],
  ["step_repeats", [BRANCH, pause("1h")], [pause("1h"), BRANCH, NOTE]],
  ["output_missing", [pause("1h")], [FETCH, pause("1h"), say("{{ steps.fetch.status }}")]],
  ["output_missing", [pause("1h"), FETCH], [FETCH, pause("1h"), say("{{ steps.fetch.status }}")]],
  [
    "output_missing",
    [pause("1h")],
    [FETCH, pause("1h"), { ...NOTE, message: "{{ has(steps.fetch) }}" }, say("{{ steps.fetch.status }}")],
  ],
  [
    "output_missing",
    [{ ...SET, values: { to: { name: "Ada" } } }, pause("1h")],
    [{ ...SET, values: { to: { name: "Ada", title: "Dr" } } }, pause("1h"), say("{{ steps.values.to.title }}")],
  ],
  ["output_missing", [SET, pause("1h")], [SET, pause("1h"), say("{{ steps.values.n / 2 }}")]],
  [
    "output_missing",
    [FETCH, pause("1h")],
    [{ ...FETCH, json: undefined, pages: PAGES }, pause("1h"), say("{{ steps.fetch.count }}")],
  ],
])("it stays as it is with %s, and a dry run says so (%#)", async (code, before, after) => {
  const { rig, id } = await outdated(before, after);
  const run = await rig.run(id);
  const order = { action: "upgrade", filter: {} };

  expect(await rig.post("/v1/bulk", { ...order, dry_run: true })).toMatchObject({ total: 1, refused: { [code]: 1 } });
  expect(await upgrade(rig, id)).toMatchObject({ status: 409, body: { code } });
  const job = await rig.post("/v1/bulk", order);
  expect(await rig.get(`/v1/bulk/${job.id}`)).toMatchObject({ done: 0, refused: { [code]: 1 } });
  expect(await rig.run(id)).toEqual(run);
});

test("outputs that the old version did not read come back from the history, with their types", async () => {
  const earlier = [FETCH, { ...pause("0s"), id: "first" }, { id: "told", type: "emit", event: "told" }, NOTE];
  const text =
    "{{ steps.fetch.body.name }} {{ steps.first.wake_at + duration('1h') }} {{ steps.told.count / 2 }} {{ steps.note.message }} {{ has(steps.added) }}";
  const { rig, id } = await outdated(
    [...earlier, pause("1h"), say("")],
    [{ ...NOTE, id: "added" }, ...earlier, pause("1h"), say(text)],
    { onSend: (attempt) => attempt.answer(200, {}, { name: "Ada" }) },
  );
  expect((await upgrade(rig, id)).status).toBe(200);
  await rig.skipFor("2h");
  expect(texts(rig)[1]).toBe(`Ada ${at("09:00:30")} 0 here false`);
});

test("a finished step that the new version has further on is passed over", async () => {
  const welcome = say("Welcome", { id: "welcome" });
  const { rig, id } = await outdated(
    [welcome, pause("1h")],
    [pause("1h"), welcome, say("{{ steps.welcome.status }}!")],
  );
  await upgrade(rig, id);
  await rig.skipFor("2h");
  expect(texts(rig)).toEqual(["Welcome", "200!"]);
});

test("an action under way finishes as it began, through its retries and a restart", async () => {
  const next = say("next", { id: "next" });
  const { rig, id } = await outdated(
    [say("old", { retry: { attempts: 3, backoff: "1m" } })],
    [say("new", { retry: { attempts: 1 } }), next],
    { onSend: () => {} },
  );
  expect((await upgrade(rig, id)).body).toMatchObject({ version: 2, status: "running" });
  rig.onSend = (attempt) => attempt.answer(200);
  rig.sent[0].answer(500);
  await rig.restartAt(at("08:05:00"));
  expect(texts(rig)).toEqual(["old", "old", "next"]);
  expect(keys(rig)).toEqual([`${id}:call`, `${id}:call`, `${id}:next`]);
});

test("an action that waits for its turn takes the new text", async () => {
  const limited = (text) => manual([say(text)], { settings: { rate: { limit: 1, per: "1h" } } });
  const rig = await startRig();
  await rig.publish(limited("Helo"));
  await rig.start({});
  const { id } = await rig.start({});
  await rig.publish(limited("Hello"));
  await upgrade(rig, id);
  await rig.skipFor("2h");
  expect(texts(rig)).toEqual(["Helo", "Hello"]);
  expect((await rig.run(id)).steps).toHaveLength(1);
  expect(keys(rig)[1]).toBe(`${id}:call`);
});

test.each([
  ["changed", "new", ":call.v2", 2],
  ["is the same", "old", ":call", 1],
])("a failed run is retried with its step resolved anew, when the content %s", async (_how, text, key, entries) => {
  const { rig, id } = await outdated([say("old")], [say(text), NOTE], { onSend: (attempt) => attempt.answer(400) });
  expect((await upgrade(rig, id)).body).toMatchObject({ version: 2, status: "failed" });
  rig.onSend = (attempt) => attempt.answer(rig.sent.length === 2 ? 500 : 200);
  await rig.post(`/v1/runs/${id}/retry`);
  await rig.runFor("5s");

  expect(texts(rig)).toEqual(["old", text, text]);
  expect(keys(rig)).toEqual([`${id}:call`, id + key, id + key]);
  const { status, steps } = await rig.run(id);
  expect(status).toBe("succeeded");
  expect(steps.map((step) => step.is_superseded)).toEqual([...(entries > 1 ? [true] : []), undefined, undefined]);
});

test("a failed call is made anew with its corrected data", async () => {
  const rig = await startRig();
  await rig.publish(manual([say("{{ trigger.data.name }}")], { name: "child" }));
  const calling = (data) => manual([{ id: "ask", type: "call", automation: "child", data }]);
  await rig.publish(calling({ nmae: "Ada" }));
  const { id } = await rig.start({});
  await rig.publish(calling({ name: "Ada" }));
  expect((await upgrade(rig, id)).body.status).toBe("failed");
  await rig.post(`/v1/runs/${id}/retry`);
  expect([texts(rig), (await rig.run(id)).status]).toEqual([["Ada"], "succeeded"]);
});

test("a paged request that reads its pages another way begins again at its retry", async () => {
  const fetching = (items) => [
    { ...FETCH, json: undefined, pages: { items, while: "page < 2", query: { page: "{{ page + 1 }}" } } },
    say("{{ steps.fetch.items }}"),
  ];
  const answer = (status) => (attempt) => attempt.answer(/page=2/.test(attempt.input.url) ? status : 200, {}, [1]);
  const { rig, id } = await outdated(fetching("response.body"), fetching("response.body.map(n, n + 1.0)"), {
    onSend: answer(400),
  });
  rig.onSend = answer(200);
  await upgrade(rig, id);
  await rig.post(`/v1/runs/${id}/retry`);
  await rig.runFor("1s");
  expect(rig.sent.at(-1).input.json.text).toEqual([2, 2]);
});

test("a collect step that is full by the new max ends", async () => {
  const collecting = (max) => [{ id: "batch", type: "collect", event: "comment", for: "1h", max }];
  const { rig, id } = await outdated(collecting(5), collecting(1));
  await rig.send({ type: "comment", key: "ada" });
  expect((await upgrade(rig, id)).body.status).toBe("succeeded");
});

test("the new version's cancel_on applies from the upgrade on, and the old one's no longer", async () => {
  const cancelledOn = (type) => manual([pause("1h"), CALL], { settings: { cancel_on: type } });
  for (const first of [manual([pause("1h"), CALL]), cancelledOn("closed")]) {
    const { rig, id } = await outdated(first, cancelledOn("paid"));
    await rig.send({ type: "paid", key: "ada" });
    expect((await upgrade(rig, id)).body.status).toBe("waiting");
    expect(await rig.send({ type: "closed", key: "ada" })).toEqual([]);
    expect(await rig.send({ type: "paid", key: "ada" })).toEqual(["job cancelled"]);
  }
});

test("a wait keeps its timeout, and takes an earlier event of its corrected type", async () => {
  const waitFor = (event, timeout) => [{ id: "wait", type: "wait", event, timeout }, say("{{ steps.wait.type }}")];
  const { rig, id } = await outdated(waitFor("payed", "1h"), waitFor("paid"));
  await rig.send({ type: "paid", key: "ada" });
  await upgrade(rig, id);
  expect(texts(rig)).toEqual(["paid"]);

  const late = await outdated(waitFor("payed", "1h"), waitFor("paid"));
  expect((await upgrade(late.rig, late.id)).body.waiting).toMatchObject({ events: ["paid"], until: at("09:00:30") });
  await late.rig.skipFor("2h");
  expect((await late.rig.run(late.id)).status).toBe("succeeded");
  expect(late.rig.sent).toEqual([]);
});

test("a delay takes the new version's window, and one that has lost it sends at once", async () => {
  const quiet = [{ ...pause("1h"), window: { timezone: "UTC", from: "{{ '12:00' }}" } }, say("hi")];
  const { rig, id } = await outdated([pause("1h"), say("hi")], quiet);
  await upgrade(rig, id);
  await rig.skipFor("2h");
  expect((await rig.run(id)).steps[0]).toMatchObject({ wake_at: at("09:00:30"), held_until: at("12:00:00") });
  await rig.publish(manual([pause("1h"), say("ho")]));
  await upgrade(rig, id);
  await rig.skipFor("3h");
  expect(texts(rig)).toEqual(["ho"]);
});

test("a digest keeps its events, unless the new version collects at another step", async () => {
  const digest = (text, id = "batch") =>
    onEvent({ event: "comment" }, [
      pause("1m"),
      { id, type: "collect", event: "comment", for: "1h" },
      say(`${text} {{ steps.${id}.count }}`),
    ]);
  const rig = await startRig();
  await rig.publish(digest("old"));
  await rig.send({ type: "comment", key: "ada" });
  const [{ id }] = await rig.runs();
  await rig.publish(digest("new", "other"));
  expect((await upgrade(rig, id)).body.code).toBe("step_changed");
  await rig.publish(digest("new"));
  await upgrade(rig, id);
  expect(await rig.send({ type: "comment", key: "ada" })).toEqual(["job collected"]);
  await rig.skipFor("2h");
  expect(texts(rig)).toEqual(["new 2"]);
});

test("a bulk job takes the runs on older versions, also those that are held or have gone on since its count", async () => {
  const version = (text, ...first) =>
    manual([...first, pause("1m"), { ...pause("1h"), id: "more" }, say(text)], { settings: { overlap: "queue" } });
  const rig = await startRig();
  await rig.publish(version("old"));
  for (const key of ["a", "a", "b", "c"]) await rig.start({ key });
  await rig.post(`/v1/runs/${(await rig.runs("key=c"))[0].id}/cancel`);
  await rig.publish(version("new", say("first", { id: "first" })));
  await rig.start({ key: "d" });
  const order = { action: "upgrade", filter: { automation: "job" } };
  const { total, refused, snapshot } = await rig.post("/v1/bulk", { ...order, dry_run: true });
  expect([total, refused]).toEqual([3, {}]);
  expect((await rig.runs()).map((run) => run.version)).toEqual([2, 1, 1, 1, 1]);

  await rig.skipFor("2m");
  const { id } = await rig.post("/v1/bulk", { ...order, snapshot });
  expect(await rig.get(`/v1/bulk/${id}`)).toMatchObject({ status: "finished", done: 3, refused: {} });
  await rig.skipFor("3h");
  expect(texts(rig).sort()).toEqual(["first", "first", "new", "new", "new", "new"]);
});

test("a mail that waits for its turn gets the new version's links, and they work", async () => {
  const rig = await startMessageRig();
  const asking = (label) =>
    manual(
      [mail({ text: `{{ link("answered", {}, "${label}") }}` }), { id: "wait", type: "wait", event: "answered" }],
      {
        settings: { rate: { limit: 1, per: "1h" } },
      },
    );
  await rig.publish(asking("Aprove"));
  await rig.start({});
  const { id } = await rig.start({});
  await rig.publish(asking("Approve"));
  expect((await upgrade(rig, id)).status).toBe(200);
  await rig.skipFor("2h");
  const [url] = urlsIn(rig.sent[1].input.text);
  expect((await visit(rig, "POST", url)).text).toContain("recorded. Approve");
  expect((await rig.run(id)).status).toBe("succeeded");
});
