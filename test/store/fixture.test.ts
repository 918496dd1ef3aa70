import { createHmac } from "node:crypto";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Engine } from "../../src/engine/engine.ts";
import { expectToFinish, FETCHED_TOKEN, recorded, startStoredRig, statusesOf } from "../support/fixture.ts";
import { PASSWORD, Visitor, withKey } from "../support/people.ts";
import { at } from "../support/rig.ts";

const AS_JSON = { "content-type": "application/json" };

describe("a database of format 7", () => {
  it("gives every answer that the release gave, with fetched tokens masked", async () => {
    const start = vi.spyOn(Engine.prototype, "start").mockImplementation(() => {});
    onTestFinished(() => start.mockRestore());
    const rig = await startStoredRig();
    const answers = JSON.parse(JSON.stringify(recorded().answers).replaceAll(FETCHED_TOKEN, "***"));
    // It starts with the address at which the server was asked.
    delete answers["/v1/sources?limit=1000"].data[0].url;
    expect(Object.keys(answers).length).toBeGreaterThan(100);
    for (const [path, answer] of Object.entries(answers)) expect(await rig.get(path), path).toMatchObject(answer);
  });

  it("takes every run to its end", async () => {
    await expectToFinish(await startStoredRig());
  });

  it("goes on with its bulk jobs, schedules, expectations and missed events", async () => {
    const rig = await startStoredRig();
    await rig.runFor("2s");
    const jobs = (await rig.get("/v1/bulk")).data.map(({ action, status, done }) => `${action} ${status} ${done}`);
    expect(jobs).toEqual(["retry finished 1", "wake finished 1", "cancel stopped 0", "cancel finished 1"]);
    const stepOf = async (key) => (await rig.runs(`key=${key}`))[0].waiting.step;
    expect([await stepOf("bulk-woken"), await stepOf("bulk-stopped")]).toEqual(["longer", "pause"]);

    await rig.post("/v1/automations/welcome/resume");
    await rig.post("/v1/automations/welcome/missed-events/replay");
    expect(await statusesOf(rig, "welcome")).toEqual(["succeeded"]);

    await rig.skipTo(at("09:01"));
    expect(await statusesOf(rig, "hourly")).toEqual(["succeeded", "succeeded"]);
    expect((await rig.get("/v1/events?type=belfry.automation.overdue")).data).toMatchObject([{ key: "watched" }]);
    await rig.skipTo(at("23:01"));
    expect((await rig.get("/v1/automations/hourly")).next_occurrence).toBe("2027-05-05T00:01:00.000Z");
  });

  it("takes no draft for one that the live version has left behind", async () => {
    const { data } = await (await startStoredRig()).get("/v1/automations");
    expect(data.map(({ version }) => version)).toContain(2);
    expect(data.filter(({ version, draft_base_version }) => version !== draft_base_version)).toEqual([]);
  });

  it("counts for a bulk wake none of its runs that wait for an event", async () => {
    const rig = await startStoredRig();
    const waiting = await rig.runs("status=waiting");
    const delayed = waiting.filter((run) => run.waiting.reason !== "event");
    expect(delayed.length).toBeLessThan(waiting.length);
    expect((await rig.post("/v1/bulk", { action: "wake", filter: {}, dry_run: true })).total).toBe(delayed.length);
  });

  it("knows what it has accepted before", async () => {
    const rig = await startStoredRig();
    expect(await rig.post("/v1/events", { type: "booked", id: "first" })).toMatchObject({ duplicate: true });
    const [{ id }] = await rig.runs("key=once");
    const body = '{"key": "once", "data": {"id": 1234567890123456789}}';
    const repeated = await rig.post("/v1/automations/nap/runs", body, { ...AS_JSON, "idempotency-key": "once" });
    expect(repeated.id).toBe(id);
  });

  it("lets in its people, keys, links and sources", async () => {
    const rig = await startStoredRig();
    const { viewerKey, otherWorkspaceKey, invitation, resetLink, answers } = recorded();
    expect((await new Visitor(rig).signIn("admin@example.com")).body.workspace.role).toBe("admin");
    expect((await withKey(rig, viewerKey).get("/v1/runs?key=late")).data).toHaveLength(1);
    expect((await withKey(rig, viewerKey).request("POST", "/v1/automations/nap/runs", {})).status).toBe(403);
    expect((await withKey(rig, otherWorkspaceKey).get("/v1/vars")).data).toMatchObject([
      { value: "of the other workspace" },
    ]);
    const joining = { token: invitation, name: "Eve", password: PASSWORD };
    expect((await new Visitor(rig).post("/v1/links/invite", joining)).workspace.role).toBe("editor");
    const reset = await new Visitor(rig).post("/v1/links/reset", { token: resetLink, password: "another long phrase" });
    expect(reset.workspace.role).toBe("viewer");

    const body = '{"action": "shipped", "id": 1234567890123456789}';
    const signature = createHmac("sha256", "s3cret").update(body).digest("hex");
    const [{ path }] = answers["/v1/sources?limit=1000"].data;
    await new Visitor(rig).post(path, body, { ...AS_JSON, "x-signature": signature });
    await rig.runFor("2s");
    expect(await rig.runs("key=1234567890123456789")).toMatchObject([{ status: "succeeded" }]);
  });
});
