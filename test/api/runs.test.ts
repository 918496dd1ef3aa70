import { describe, expect, it } from "vitest";
import { stringifyJson } from "../../src/core/json-text.ts";
import { CALL, manual, NOTE, pause, startRig } from "../support/rig.ts";

const START = "/v1/automations/job/runs";

describe("starting a run", () => {
  it("answers 202 with the run as it is stored", async () => {
    const rig = await startRig();
    await rig.publish(manual([NOTE, pause("1h")]));
    const { status, headers, body } = await rig.request("POST", START, { data: { a: 1 }, key: "order-1" });
    expect(status).toBe(202);
    expect(body).toMatchObject({
      id: expect.stringMatching(/^run_\w+$/),
      automation: "job",
      key: "order-1",
      trigger: { data: { a: 1 } },
    });
    expect(await rig.get(headers.location)).toEqual(body);
  });

  it("gives one run for an idempotency key, also within one commit and after a pause", async () => {
    const rig = await startRig();
    await rig.publish(manual([CALL]));
    const start = (data) => rig.request("POST", START, { data }, { "idempotency-key": "once" });
    const answers = await Promise.all([start(1), start(1), start(1)]);
    await rig.post("/v1/automations/job/pause");
    answers.push(await start(1));
    expect(new Set(answers.map(({ status, body }) => `${status} ${body.id}`))).toEqual(
      new Set([`202 ${answers[0].body.id}`]),
    );
    expect(rig.sent).toHaveLength(1);
    expect(await start(2)).toMatchObject({ status: 409, body: { code: "idempotency_key_reused" } });
  });

  it("keeps data as data", async () => {
    const rig = await startRig();
    await rig.publish(manual([{ ...CALL, json: "{{ trigger.data }}" }]));
    const text =
      '{"__proto__":{"a":1},"constructor":"{{ run.id }}","id":12345678901234567890,"sql":"\'); --","note":"1234567890123456789"}';
    await rig.post(START, `\uFEFF{"data":${text}}`, { "content-type": "application/x-www-form-urlencoded" });
    expect(stringifyJson(rig.sent[0].input.json)).toBe(text);
  });

  it.each([
    ["an unknown field", { dta: {} }, 422, 'Did you mean "data"?'],
    ["a time without an offset", { scheduled_at: "2027-01-01T09:00" }, 422, "no UTC offset"],
    ["data over 256 KiB", { data: "x".repeat(256 * 1024) }, 422, "256 KiB"],
    ["data of 65 levels", `{"data":${"[".repeat(65)}${"]".repeat(65)}}`, 422, "64 levels"],
    ["a key of 100,000 levels", `{"key":${"[".repeat(100_000)}${"]".repeat(100_000)}}`, 422, "64 levels"],
    ["a body of 2 MiB", { data: "x".repeat(2 * 1024 * 1024) }, 413, "limit"],
    ["broken JSON", '{"data":', 400, "not JSON"],
    ["bytes that are not UTF-8", Buffer.from('{"data":"\xe9"}', "latin1"), 400, "UTF-8"],
  ])("refuses %s", async (_what, body, status, words) => {
    const rig = await startRig();
    await rig.publish(manual([NOTE]));
    const answer = await rig.request("POST", START, body);
    expect(answer).toMatchObject({
      status,
      body: { status, code: expect.any(String), detail: expect.stringContaining(words) },
    });
    expect(answer.headers["content-type"]).toContain("application/problem+json");
    expect(await rig.runs()).toEqual([]);
  });
});

describe("the list of runs", () => {
  it("is newest first, in pages, under every filter", async () => {
    const rig = await startRig();
    const steps = [{ ...pause("1s"), for: "{{ trigger.data.wait }}" }];
    for (const name of ["job", "other"]) await rig.publish(manual(steps, { name }));
    const all = [];
    for (let index = 0; index < 24; index++) {
      const data = { wait: ["0s", "1h", "never"][index % 3] };
      all.unshift(await rig.start({ data, key: `key-${index % 4}` }, index % 5 ? "job" : "other"));
    }
    const filters = {
      "": () => true,
      "automation=&status=&key=": () => true,
      "automation=other&status=": (run) => run.automation === "other",
      "automation=other": (run) => run.automation === "other",
      "status=failed,waiting": (run) => run.status !== "succeeded",
      "automation=job&status=waiting": (run) => run.automation === "job" && run.status === "waiting",
      "key=key-1": (run) => run.key === "key-1",
      "key=key-1&automation=job&status=failed&status=succeeded": (run) =>
        run.key === "key-1" && run.automation === "job" && run.status !== "waiting",
      "automation=unknown": () => false,
    };
    for (const [query, matches] of Object.entries(filters)) {
      const listed = [];
      for (let cursor = ""; cursor !== null; ) {
        const page = await rig.get(`/v1/runs?limit=3&cursor=${cursor}&${query}`);
        listed.push(...page.data.map(({ id }) => id));
        cursor = page.next_cursor;
      }
      expect(listed, query).toEqual(all.filter(matches).map(({ id }) => id));
    }
  });

  it.each(["limit=0", "limit=1001", "cursor=abc", "status=done", "stauts=failed"])("refuses %s", async (query) => {
    const rig = await startRig();
    expect((await rig.request("GET", `/v1/runs?${query}`)).body).toMatchObject({
      status: 422,
      problems: [{ path: query.split("=")[0] }],
    });
  });
});
