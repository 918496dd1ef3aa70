import { describe, expect, it } from "vitest";
import { LIMITS } from "../../src/core/limits.ts";
import { manual, NOTE, onEvent, startRig } from "../support/rig.ts";

const JOB = "/v1/automations/job";
const saying = (message) => manual([{ ...NOTE, message }]);
/** The rig sends a string as it is. */
const asText = JSON.stringify;
const TEXT = `# Owned by billing
name: job
trigger: {type: manual}
steps:
  # Says where it is
  - id: note
    type: log
    message: here # keep this short
`;

describe("revisions", () => {
  it("say who saved each, and are compared and restored", async () => {
    const rig = await startRig();
    const { key } = await rig.post("/v1/keys", { name: "Deploy", role: "editor" });
    const asDeploy = { authorization: `Bearer ${key}` };
    const first = await rig.succeed("PUT", JOB, saying("first"));
    for (const _repeat of [1, 2]) await rig.succeed("PUT", JOB, saying("second"), asDeploy);
    expect((await rig.get(`${JOB}/revisions`)).data).toMatchObject([
      { revision: 2, saved_by: { type: "key", name: "Deploy" }, definition: saying("second") },
      { revision: 1, saved_by: { name: "Server key" }, definition: saying("first") },
    ]);
    expect((await rig.get(`${JOB}/revisions/1/diff`)).diff).toMatch(/^-.*first\n\+.*second$/m);
    expect((await rig.get(`${JOB}/revisions/2/diff?to=1`)).diff).toMatch(/^-.*second\n\+.*first$/m);

    const restore = (revision, headers?) => rig.request("POST", `${JOB}/revisions/${revision}/restore`, {}, headers);
    expect((await restore(1, { "if-match": first.etag })).status).toBe(412);
    expect((await restore(9)).body.code).toBe("revision_not_found");
    expect((await restore(1)).body).toMatchObject({ draft: saying("first"), draft_revision: 3, version: null });
    await rig.post(`${JOB}/publish`, undefined, asDeploy);
    expect((await rig.get(`${JOB}/versions/1`)).published_by.name).toBe("Deploy");
  });

  it("hold work that is set aside, once, and only the last ones stay beside the draft", async () => {
    const rig = await startRig();
    const { etag } = await rig.succeed("PUT", JOB, saying("draft"));
    for (const _repeat of [1, 2])
      expect(await rig.post(`${JOB}/revisions`, saying("mine"))).toMatchObject({ revision: 2, set_aside: true });
    for (let count = 0; count < LIMITS.revisions; count++) await rig.post(`${JOB}/revisions`, saying(`${count}`));
    const kept = (await rig.get(`${JOB}/revisions?limit=1000`)).data.map(({ revision }) => revision);
    expect([kept.length, ...kept.slice(-2)]).toEqual([LIMITS.revisions + 1, 3, 1]);
    expect(await rig.get(JOB)).toMatchObject({ draft: saying("draft"), draft_revision: 1, etag });
  });

  it("keep a draft that is discarded, and do not pass to a new automation of the name", async () => {
    const rig = await startRig();
    await rig.succeed("PUT", JOB, saying("live"));
    expect((await rig.request("DELETE", `${JOB}/draft`)).body.code).toBe("not_published");
    await rig.post(`${JOB}/publish`);
    await rig.succeed("PUT", JOB, saying("edited"));
    expect(await rig.succeed("DELETE", `${JOB}/draft`)).toMatchObject({
      draft: saying("live"),
      has_unpublished_changes: false,
    });
    expect((await rig.get(`${JOB}/revisions/2`)).definition).toEqual(saying("edited"));
    await rig.succeed("DELETE", JOB);
    await rig.publish(saying("anew"));
    expect((await rig.get(`${JOB}/revisions`)).data).toMatchObject([{ revision: 1, definition: saying("anew") }]);
  });
});

describe("comments", () => {
  it("outlast saving, publishing, and a program that edits the JSON", async () => {
    const rig = await startRig();
    expect(await rig.succeed("PUT", JOB, asText(TEXT))).toMatchObject({ draft: manual([NOTE]), draft_yaml: TEXT });
    await rig.post(`${JOB}/publish`);
    expect((await rig.get(`${JOB}/versions/1`)).yaml).toBe(TEXT);
    const edited = await rig.succeed("PUT", JOB, saying("there"));
    expect(edited.draft_yaml).toContain("message: there # keep this short");
    const reverted = await rig.succeed("PUT", JOB, manual([NOTE]));
    expect(reverted).toMatchObject({ draft_yaml: TEXT, has_unpublished_changes: false });
    const bare = await rig.succeed("PUT", JOB, asText(JSON.stringify(manual([NOTE]))));
    expect(bare).toMatchObject({ draft_yaml: null, has_unpublished_changes: true });
  });

  it("make no version by themselves, but are stored and audited", async () => {
    const rig = await startRig();
    await rig.publish(manual([NOTE]));
    const unchanged = { change: "unchanged", version: 1, has_unpublished_changes: false, draft_yaml: TEXT };
    expect(await rig.publish(TEXT)).toMatchObject(unchanged);
    expect(await rig.publish(manual([NOTE]))).toMatchObject(unchanged);
    expect((await rig.get(`${JOB}/versions`)).data).toMatchObject([{ version: 1, yaml: TEXT }]);
    expect((await rig.get("/v1/audit")).data[0].details).toEqual({ version: 1, comments_only: true });
  });

  it("in a text that cannot be read are refused with the place", async () => {
    const rig = await startRig();
    const text = "name: job\nname: twice # why";
    const message = expect.stringMatching(/^Line 2, column 1: /);
    expect((await rig.request("PUT", JOB, asText(text))).body.problems).toMatchObject([{ message }]);
    const { body } = await rig.request("POST", "/v1/publish", { automations: [TEXT, text] });
    expect(body.problems).toMatchObject([{ path: "automations[1]", message }]);
  });

  it("around no automation, or past its size, are refused", async () => {
    const rig = await startRig();
    for (const text of [
      "# only this",
      "[1] # a list",
      "null # nothing",
      `${TEXT}#${"x".repeat(LIMITS.automationBytes)}`,
    ]) {
      expect((await rig.request("PUT", JOB, asText(text))).status).toBe(422);
      expect((await rig.request("POST", "/v1/publish", { automations: [text] })).status).toBe(422);
    }
  });
});

it("tells what starts the live version, whatever the draft says", async () => {
  const rig = await startRig();
  const events = ["order paid", "order.sent"];
  expect((await rig.publish(onEvent({ event: events }, [NOTE]))).events).toEqual(events);
  await rig.succeed("PUT", JOB, manual([NOTE]));
  expect((await rig.get("/v1/automations")).data).toMatchObject([{ events, has_unpublished_changes: true }]);
});
