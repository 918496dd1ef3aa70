import { describe, expect, it } from "vitest";
import { nextLink } from "../../src/core/steps/http/pages.ts";
import { at, manual, pause, startRig } from "../support/rig.ts";

const API = "https://example.com/list";
const BY_CURSOR = {
  items: "response.body.data",
  while: "response.body.next != null",
  query: { cursor: "{{ response.body.next }}" },
};
const fetching = (pages, more = {}) => ({ id: "fetch", type: "http", url: API, pages, ...more });
const say = (message) => ({ id: "say", type: "log", message });
const cursorOf = ({ input }) => Number(new URL(input.url).searchParams.get("cursor") ?? 0);
/** Three pages of two items. */
const threePages = (attempt) => {
  const cursor = cursorOf(attempt);
  attempt.answer(200, {}, { data: [2 * cursor, 2 * cursor + 1], next: cursor < 2 ? cursor + 1 : null });
};

async function fetched(steps, onSend, secrets = {}) {
  const rig = await startRig();
  for (const [name, value] of Object.entries(secrets)) await rig.succeed("PUT", `/v1/secrets/${name}`, { value });
  rig.onSend = onSend;
  await rig.publish(manual(steps));
  const { id } = await rig.start();
  return { rig, id, run: await rig.run(id), urls: () => rig.sent.map(({ input }) => input.url) };
}

describe("a paged request", () => {
  it("follows a cursor, with a key for each page, and later steps read all items", async () => {
    const step = fetching(BY_CURSOR, { url: `${API}?cursor=0`, query: { state: "due & open" } });
    const { rig, id, urls } = await fetched(
      [step, pause("1h"), say("{{ steps.fetch.items }} {{ steps.fetch.count / 4 }}")],
      threePages,
    );
    expect(urls()).toEqual([
      `${API}?cursor=0&state=due%20%26%20open`,
      `${API}?state=due%20%26%20open&cursor=1`,
      `${API}?state=due%20%26%20open&cursor=2`,
    ]);
    expect(rig.sent.map(({ input }) => input.headers["idempotency-key"])).toEqual(
      ["", ":2", ":3"].map((end) => `${id}:fetch${end}`),
    );
    await rig.restartAt(at("10:00"));
    const { steps } = await rig.run(id);
    expect(steps[0].output).toEqual({ items: [0, 1, 2, 3, 4, 5], count: 6, pages: 3 });
    expect(steps[2].output.message).toBe("[0,1,2,3,4,5] 1");
  });

  it("counts pages, and without a condition ends at an empty one", async () => {
    const { run } = await fetched(
      [fetching({ items: "response.body", query: { cursor: "{{ page + 1 }}" } })],
      (attempt) => attempt.answer(200, {}, cursorOf(attempt) < 4 ? [cursorOf(attempt)] : []),
    );
    expect(run.steps[0].output).toEqual({ items: [0, 2, 3], count: 3, pages: 4 });
  });

  it("follows Link, and puts back a secret that the answer repeats", async () => {
    const step = fetching({ items: "response.body" }, { query: { token: "{{ secrets.TOKEN }}" } });
    const onSend = (attempt) => {
      const link = `</list?cursor=0>; rel="prev", </list?token=a-long%26secret&cursor=1&ids=1,2>; rel="next"`;
      attempt.answer(200, cursorOf(attempt) === 0 ? { link } : {}, [cursorOf(attempt)]);
    };
    const { rig, run, urls } = await fetched([step], onSend, { TOKEN: "a-long&secret" });
    expect(urls()).toEqual([`${API}?token=a-long%26secret`, `${API}?token=a-long%26secret&cursor=1&ids=1,2`]);
    expect(run.steps[0].output.items).toEqual([0, 1]);
    expect(JSON.stringify(await rig.sql.rows(`SELECT * FROM run_steps`))).not.toContain("a-long");
  });

  it("retries each page on its own, and goes on from the last after a crash or a failure", async () => {
    const failures = new Map([
      [0, 1],
      [1, 2],
    ]);
    const { rig, id } = await fetched([fetching(BY_CURSOR, { retry: { attempts: 2 } })], (attempt) => {
      const left = failures.get(cursorOf(attempt));
      failures.set(cursorOf(attempt), left - 1);
      if (left > 0) attempt.answer(503);
      else if (cursorOf(attempt) < 2) threePages(attempt);
    });
    await rig.runFor("10s");
    expect(await rig.run(id)).toMatchObject({ status: "failed", steps: [{ fetched: { pages: 1, items: 2 } }] });
    await rig.post(`/v1/runs/${id}/retry`);
    rig.onSend = threePages;
    await rig.restartAt(at("08:05"));
    expect(rig.sent.map(cursorOf)).toEqual([0, 0, 1, 1, 1, 2, 2]);
    expect((await rig.run(id)).steps[0].output.items).toEqual([0, 1, 2, 3, 4, 5]);
  });

  const NEXT = { items: "response.body.data", url: "{{ response.body.next }}" };
  it.each([
    ["repeats a request", BY_CURSOR, (cursor) => ({ data: [1], next: (cursor % 3) + 1 }), "repeated_page", 4],
    ["leads to another origin", NEXT, () => ({ data: [1], next: "https://example.org/list" }), "invalid_page", 1],
    ["has no list", BY_CURSOR, () => ({ data: null, next: null }), "invalid_page", 1],
    ["lacks the next address", { ...NEXT, while: "true" }, () => ({ data: [], next: null }), "invalid_page", 1],
    ["has too many items", BY_CURSOR, (cursor) => ({ data: Array(130_000).fill(1), next: cursor + 1 }), "too_large", 2],
  ])("fails on an answer that %s", async (_name, pages, bodyFor, code, requests) => {
    const { run, rig } = await fetched([fetching(pages)], (attempt) =>
      attempt.answer(200, {}, bodyFor(cursorOf(attempt))),
    );
    expect([run.status, run.error.code, rig.sent.length]).toEqual(["failed", code, requests]);
  });

  it("sends nothing to another origin when a secret hides its own", async () => {
    const onSend = (attempt) => attempt.answer(200, {}, { data: [], next: "https://example.org/list" });
    const { run, urls } = await fetched([fetching(NEXT, { url: "{{ secrets.API }}" })], onSend, { API });
    expect([run.error.code, urls()]).toEqual(["invalid_page", [API]]);
  });

  it("keeps a long list out of the run, and gives a step the work that it takes", async () => {
    const page = (cursor) =>
      Array.from({ length: 5000 }, (_, n) => ({ id: cursor * 5000 + n, customer: `c${n % 100}` }));
    const sized = {
      id: "post",
      type: "http",
      url: "{{ secrets.API }}",
      json: "{{ size(steps.fetch.items.group_by(i, i.customer)) }}",
    };
    const onSend = (attempt) =>
      attempt.answer(
        200,
        {},
        { data: page(cursorOf(attempt)), next: cursorOf(attempt) < 19 ? cursorOf(attempt) + 1 : null },
      );
    const { rig, id, run } = await fetched([fetching(BY_CURSOR), pause("1s"), sized], onSend, { API });
    const { output, items_omitted } = run.steps[0];
    expect([output.count, output.items.length + items_omitted, items_omitted > 0]).toEqual([100_000, 100_000, true]);
    expect(JSON.stringify(await rig.store.read.runs.findWithHistory(id)).length).toBeLessThan(10_000);
    await rig.runFor("1s");
    expect(rig.sent.at(-1).input.json).toBe(100);
  });

  it("feeds a call with a long list, which starts no child if its last item is wrong", async () => {
    const rig = await startRig();
    const each = { each: "{{ steps.fetch.items }}", key: "{{ item.id }}", concurrency: 2 };
    const steps = [
      fetching({ items: "response.body" }),
      say("between"),
      { id: "fan", type: "call", automation: "child", ...each },
    ];
    await rig.post("/v1/publish", { automations: [manual(steps), manual([pause("1h")], { name: "child" })] });
    const entered = async (last) => {
      rig.onSend = (attempt) => attempt.answer(200, {}, [...Array.from({ length: 6000 }, (_, id) => ({ id })), last]);
      const { id } = await rig.start();
      await expect
        .poll(() => rig.runFor("100ms").then(async () => (await rig.run(id)).steps.length), { timeout: 30_000 })
        .toBe(3);
      return [(await rig.run(id)).steps[2], (await rig.runs(`parent=${id}`)).map(({ key }) => key)];
    };
    expect(await entered({})).toMatchObject([{ error: { message: expect.stringMatching(/^Item 6001: /) } }, []]);
    expect(await entered({ id: "last" })).toMatchObject([{ children: { count: 6001, active: 2 } }, ["1", "0"]]);
  });

  it("in a preview takes the supposed answers in turn, and ends with the last", async () => {
    const rig = await startRig();
    const automation = manual([fetching(BY_CURSOR), say("{{ steps.fetch.items }}")]);
    const told = async (results) => (await rig.post("/v1/preview", { automation, results })).steps[1].output.message;
    expect(await told({ fetch: [1, 2].map((n) => ({ body: { data: [n], next: n } })) })).toBe("[1,2]");
    expect(await told({})).toBe("[]");
  });
});

it.each([
  ['<a>; rel="prev", <b?x=1,2>; rel="next"', "b?x=1,2"],
  ["<a>;rel=NEXT", "a"],
  ['<a>; title="<b>; rel=next, x"; rel="last next"', "a"],
  ['<a>; rel="next-archive"', undefined],
  ["", undefined],
])("the next link in %s is %s", (header, url) => expect(nextLink(header)).toBe(url));
