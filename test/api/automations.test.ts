import { describe, expect, it } from "vitest";
import { at, CALL, manual, NOTE, pause, scheduled, startRig } from "../support/rig.ts";

const JOB = "/v1/automations/job";
const codes = ({ problems }) => problems.map(({ path, code }) => [path, code]);

describe("a draft", () => {
  it("is saved unfinished, and published only when it is right", async () => {
    const rig = await startRig();
    const unfinished = manual([pause("soon"), { ...NOTE, next: "nowhere" }]);
    const saved = await rig.succeed("PUT", JOB, unfinished);
    expect(saved).toMatchObject({ state: "draft", version: null, draft: unfinished, has_unpublished_changes: true });
    const refused = await rig.request("POST", `${JOB}/publish`);
    expect(refused.status).toBe(422);
    expect(codes(refused.body)).toEqual([
      ["steps[0].for", "invalid_duration"],
      ["steps[1].next", "unknown_step"],
    ]);
    expect(saved.problems).toEqual(refused.body.problems);
    for (const verb of ["runs", "pause", "resume"]) {
      expect(await rig.request("POST", `${JOB}/${verb}`)).toMatchObject({
        status: 409,
        body: { code: "not_published" },
      });
    }
  });

  it("changes nothing that is live", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ repeat: "hour" }));
    const saved = await rig.succeed("PUT", JOB, manual([{ ...NOTE, message: "new" }]));
    expect(saved).toMatchObject({ version: 1, next_occurrence: at("09:00"), has_unpublished_changes: true });
    expect((await rig.start()).steps[0].output).toEqual({ message: "here" });
  });

  it("is guarded against lost edits", async () => {
    const rig = await startRig();
    const { etag } = (await rig.request("PUT", JOB, manual([NOTE]), { "if-none-match": "*" })).headers;
    expect((await rig.request("GET", JOB)).headers.etag).toBe(etag);
    const theirs = await rig.succeed("PUT", JOB, manual([CALL]), { "if-match": etag });
    for (const [method, url] of [
      ["PUT", JOB],
      ["POST", `${JOB}/publish`],
      ["DELETE", JOB],
    ]) {
      expect((await rig.request(method, url, manual([NOTE]), { "if-match": etag })).status).toBe(412);
    }
    expect((await rig.request("PUT", JOB, manual([NOTE]), { "if-none-match": "*" })).status).toBe(412);
    expect(await rig.post(`${JOB}/publish`, undefined, { "if-match": `W/${theirs.etag}` })).toMatchObject({
      version: 1,
      draft: manual([CALL]),
    });
  });

  it.each([
    ["another name", JOB, manual([NOTE], { name: "other" }), "name"],
    ["a wrong name", "/v1/automations/My%20Job", { steps: [] }, "name"],
    ["a list", JOB, [1], ""],
    ["501 steps", JOB, manual(Array(501).fill(NOTE)), "steps"],
    ["over 1 MiB", JOB, manual([NOTE], { description: "x".repeat(1024 * 1024) }), ""],
  ])("with %s is refused", async (_what, url, body, path) => {
    const rig = await startRig();
    expect(await rig.request("PUT", url, body)).toMatchObject({ status: 422, body: { problems: [{ path }] } });
    expect((await rig.get("/v1/automations")).data).toEqual([]);
  });
});

describe("publishing a file", () => {
  const saying = (message) => manual([{ ...NOTE, message }]);
  const [FIRST, EDITED, SECOND] = ["first", "edited", "second"].map(saying);

  async function startEdited() {
    const rig = await startRig();
    await rig.publish(FIRST);
    const { etag } = await rig.succeed("PUT", JOB, EDITED);
    return { rig, etag, kept: { draft: EDITED, has_unpublished_changes: true, draft_base_version: 1 } };
  }

  it("keeps a draft with unpublished edits, and says which version it began from", async () => {
    const { rig, kept } = await startEdited();
    expect(await rig.publish(FIRST)).toMatchObject({ change: "unchanged", version: 1, ...kept });
    expect(await rig.publish(SECOND)).toMatchObject({ change: "updated", version: 2, ...kept });
    expect(await rig.publish(SECOND)).toMatchObject({ change: "unchanged", version: 2, ...kept });
    await rig.restartAt(rig.now);
    expect(await rig.get(JOB)).toMatchObject({ version: 2, ...kept });
    expect((await rig.start()).steps[0].output).toEqual({ message: "second" });
    expect((await rig.succeed("PUT", JOB, saying("more"))).draft_base_version).toBe(1);
  });

  it("is noticed by If-Match, although the draft is kept", async () => {
    const { rig, etag } = await startEdited();
    expect((await rig.publish(FIRST)).etag).toBe(etag);
    const after = await rig.publish(SECOND);
    expect(await rig.request("POST", `${JOB}/publish`, undefined, { "if-match": etag })).toMatchObject({
      status: 412,
      body: { code: "draft_changed", detail: expect.stringContaining("Version 2 has gone live") },
    });
    expect((await rig.post(`${JOB}/publish`, undefined, { "if-match": after.etag })).version).toBe(3);
  });

  it("shows the file's difference in a dry run, and not the draft's", async () => {
    const { rig, kept } = await startEdited();
    const { automations } = await rig.post("/v1/publish", { automations: [SECOND], dry_run: true });
    expect(automations).toMatchObject([{ diff: expect.stringMatching(/-.*first\n\+.*second\n/), ...kept }]);
  });

  it("keeps a draft that was never published, even an unfinished one", async () => {
    const rig = await startRig();
    const draft = manual([pause("soon")]);
    await rig.succeed("PUT", JOB, draft);
    expect(await rig.publish(FIRST)).toMatchObject({ state: "active", version: 1, draft, draft_base_version: null });
  });

  it.each([
    ["is published", (rig) => rig.post(`${JOB}/publish`), 3],
    ["is published as a file", (rig) => rig.publish(EDITED), 3],
    ["is replaced with what is live", (rig) => rig.succeed("PUT", JOB, SECOND), 2],
  ])("carries the draft along again once that %s", async (_, settle, version) => {
    const { rig } = await startEdited();
    await rig.publish(SECOND);
    expect(await settle(rig)).toMatchObject({ version, draft_base_version: version, has_unpublished_changes: false });
    expect(await rig.publish(FIRST)).toMatchObject({
      draft: FIRST,
      draft_base_version: version + 1,
      has_unpublished_changes: false,
    });
  });
});

describe("publishing", () => {
  it("makes a version only of what is new, and leaves a pause in place", async () => {
    const rig = await startRig();
    expect(await rig.publish(manual([NOTE]))).toMatchObject({ change: "created", version: 1, state: "active" });
    const reordered = {
      steps: [{ message: "here", type: "log", id: "note" }],
      trigger: { type: "manual" },
      name: "job",
    };
    expect(await rig.publish(reordered)).toMatchObject({ change: "unchanged", version: 1 });
    await rig.post(`${JOB}/pause`);
    expect(await rig.publish(scheduled({ repeat: "hour" }))).toMatchObject({
      change: "updated",
      version: 2,
      state: "paused",
      next_occurrence: null,
    });
    expect(await rig.request("POST", `${JOB}/runs`)).toMatchObject({ status: 409, body: { code: "paused" } });
    expect((await rig.get(`${JOB}/versions`)).data.map(({ version }) => version)).toEqual([2, 1]);
    expect((await rig.get(`${JOB}/versions/1`)).definition).toEqual(manual([NOTE]));
    expect((await rig.request("GET", `${JOB}/versions/3`)).status).toBe(404);
  });

  it("takes all or none, and names every problem", async () => {
    const rig = await startRig();
    const tooLong = manual([pause("15d"), { ...pause("15d"), id: "again" }], { name: "long" });
    const { status, body } = await rig.request("POST", "/v1/publish", {
      automations: [manual([NOTE]), tooLong, manual([NOTE])],
    });
    expect(status).toBe(422);
    expect(codes(body)).toEqual([
      ["automations[1].steps[1].for", "exceeds_time_limit"],
      ["automations[2].name", "invalid_field"],
    ]);
    expect((await rig.get("/v1/automations")).data).toEqual([]);
  });

  it("as a dry run shows the difference and stores nothing", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("1h")]));
    const before = await rig.get("/v1/automations");
    const { automations } = await rig.post("/v1/publish", {
      automations: [manual([pause("2h")]), manual([NOTE], { name: "fresh" })],
      dry_run: true,
    });
    expect(automations).toMatchObject([{ change: "updated", version: 2 }, { change: "created" }]);
    expect(automations[0].diff).toMatch(/^- +for: 1h\n\+ +for: 2h$/m);
    expect(await rig.get("/v1/automations")).toEqual(before);
  });
});

describe("deleting", () => {
  it("is refused while runs are active, unless they are to be cancelled", async () => {
    const rig = await startRig();
    await rig.publish(manual([pause("1d")]));
    await Promise.all(Array.from({ length: 501 }, () => rig.start()));
    expect(await rig.request("DELETE", JOB)).toMatchObject({ status: 409, body: { code: "has_active_runs" } });
    expect((await rig.get(JOB)).state).toBe("active");
    expect((await rig.request("DELETE", `${JOB}?cancel_runs=true`)).status).toBe(204);
    expect((await rig.request("GET", JOB)).status).toBe(404);
    expect(await rig.runs("automation=job&status=cancelled")).toHaveLength(501);
  });

  it("leaves nothing to a new automation of the same name, and nothing at all after retention", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ repeat: "minute" }));
    await rig.runTo(at("08:01"));
    await rig.succeed("DELETE", JOB);
    await rig.publish(manual([{ ...NOTE, message: "new" }]));
    await rig.runTo(at("08:02"));
    expect([await rig.ticks(), await rig.runs("automation=job")]).toEqual([[], []]);
    expect(await rig.start()).toMatchObject({ version: 1, steps: [{ output: { message: "new" } }] });
    await rig.skipTo("2027-07-01T00:00:00Z");
    expect(await rig.sql.column("SELECT automation_id FROM versions")).toEqual([2]);
  });
});

describe("metrics", () => {
  it("have totals, the steps at which runs wait, and a series", async () => {
    const rig = await startRig();
    await rig.publish(scheduled({ repeat: "hour" }, [pause("20m")]));
    await rig.skipTo(at("09:00:02"));
    await rig.skipTo(at("09:20:02"));
    await rig.start();
    const quiet = {
      started: 0,
      succeeded: 0,
      failed: 0,
      cancelled: 0,
      expired: 0,
      lateness_ms: null,
      duration_ms: null,
    };
    expect(await rig.get(`${JOB}/metrics?from=${at("08:45")}`)).toEqual({
      totals: { queued: 0, running: 0, waiting: 1, succeeded: 1, failed: 0, cancelled: 0, expired: 0 },
      waiting: [{ step: "pause", count: 1 }],
      interval: "15m",
      series: [
        { ...quiet, at: at("08:45") },
        { ...quiet, at: at("09:00"), started: 1, lateness_ms: { mean: 2000, max: 2000 } },
        { ...quiet, at: at("09:15"), started: 1, succeeded: 1, duration_ms: { mean: 1_200_000, max: 1_200_000 } },
      ],
    });
    expect((await rig.get(`${JOB}/metrics?from=${at("08:30")}&interval=1h`)).series).toMatchObject([
      { at: at("08:30"), started: 2 },
    ]);
    for (const query of ["interval=10m", "from=2020-01-01T00:00Z&interval=1h", `from=${at("12:00")}`]) {
      expect((await rig.request("GET", `${JOB}/metrics?${query}`)).status).toBe(422);
    }
  });
});

it("lists each automation with the statuses of its last ten runs, newest first", async () => {
  const rig = await startRig();
  await rig.publish(manual([NOTE], { name: "idle" }));
  await rig.publish(manual([pause("{{ trigger.data.wait }}")]));
  for (const wait of ["never", ...Array(8).fill("0s"), "never", "1h"]) await rig.start({ data: { wait } });
  expect((await rig.get("/v1/automations")).data.map(({ name, recent_statuses }) => [name, recent_statuses])).toEqual([
    ["job", ["waiting", "failed", ...Array(8).fill("succeeded")]],
    ["idle", []],
  ]);
});
