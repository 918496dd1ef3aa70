import { describe, expect, it, vi } from "vitest";
import { addKey, addMember, withKey } from "../support/people.ts";
import { at, manual, NOTE, pause, startRig } from "../support/rig.ts";

describe("a key", () => {
  it("is shown once, lasts through a restart, and fails as soon as it is revoked", async () => {
    const rig = await startRig();
    const { key, ...listed } = await rig.post("/v1/keys", { name: "Shop", role: "sender" });
    expect((await rig.get("/v1/keys")).data).toEqual([{ ...listed, hint: key.slice(-4), created_by: "Server key" }]);
    await rig.restartAt(rig.now);
    const shop = withKey(rig, key);
    expect(await shop.get("/v1/session")).toMatchObject({
      person: null,
      key: { id: listed.id, name: "Shop" },
      workspace: { id: 1, role: "sender" },
    });
    await rig.succeed("DELETE", `/v1/keys/${listed.id}`);
    expect((await shop.request("GET", "/v1/session")).status).toBe(401);
    expect((await rig.request("DELETE", `/v1/keys/${listed.id}`)).body.code).toBe("key_not_found");
  });

  it("is refused an unknown role, with the nearest one", async () => {
    const rig = await startRig();
    expect((await rig.request("POST", "/v1/keys", { name: "a", role: "editer" })).body.problems).toMatchObject([
      { path: "role", message: expect.stringContaining('Did you mean "editor"?') },
    ]);
  });

  it("stops at its end date, with the invitations that it made", async () => {
    const rig = await startRig();
    const create = (more) => rig.request("POST", "/v1/keys", { name: "a", role: "admin", ...more });
    for (const end of [
      { expires_at: rig.now },
      { expires_at: "2028-01-01" },
      { expires_at: at("09:00"), expires_in: "1h" },
    ])
      expect((await create(end)).status).toBe(422);
    expect((await create({ expires_in: "1h" })).body.expires_at).toBe(at("09:00:30"));
    const admin = withKey(rig, (await create({ expires_at: "2027-05-03T11:00+02:00" })).body.key);
    await rig.skipTo(at("08:59:59.999"));
    expect((await admin.post("/v1/invitations", { email: "ada@example.com", role: "admin" })).expires_at).toBe(
      at("09:00"),
    );
    await rig.skipTo(at("09:00"));
    expect((await admin.request("GET", "/v1/runs")).body).toMatchObject({ status: 401, code: "key_expired" });
    expect((await rig.get("/v1/keys")).data[0]).toMatchObject({
      expires_at: at("09:00"),
      last_used_at: at("08:59:59.999"),
    });
  });

  it("has its last use recorded once a minute, and works while that cannot be stored", async () => {
    const rig = await startRig();
    const viewer = await addKey(rig, "viewer");
    const lastUse = async () => {
      await rig.settle();
      return (await rig.get("/v1/keys")).data[0].last_used_at;
    };
    expect(await lastUse()).toBeNull();
    const write = vi.spyOn(rig.store, "write");
    await Promise.all(Array.from({ length: 20 }, () => viewer.get("/v1/runs")));
    expect([await lastUse(), write.mock.calls.length]).toEqual([at("08:00:30"), 1]);
    await rig.restartAt(at("08:01:29"));
    await viewer.get("/v1/runs");
    expect(await lastUse()).toBe(at("08:00:30"));
    await rig.skipTo(at("08:01:30"));
    await viewer.get("/v1/runs");
    expect(await lastUse()).toBe(at("08:01:30"));
    await rig.skipTo(at("08:03"));
    await rig.refuseWrites();
    await viewer.get("/v1/runs");
    expect(await lastUse()).toBe(at("08:01:30"));
  });

  it("is checked by one read and no further write, and the server's by neither", async () => {
    const rig = await startRig();
    const viewer = await addKey(rig, "viewer");
    await viewer.get("/v1/runs");
    const read = vi.spyOn(rig.store.read.access.keys, "findByHash");
    const write = vi.spyOn(rig.store, "write");
    await rig.get("/v1/runs");
    expect(read).not.toHaveBeenCalled();
    await viewer.get("/v1/runs");
    expect(read).toHaveBeenCalledOnce();
    expect(write).not.toHaveBeenCalled();
  });
});

describe("the audit log", () => {
  const summaryOf = ({ data }) => data.map(({ actor, action, target }) => [actor.name, action, target]).reverse();

  it("tells who changed what, and leaves out refusals, dry runs and what keys start", async () => {
    const rig = await startRig();
    const ada = await addMember(rig, "editor", "ada@example.com");
    const job = manual([pause("1h")]);
    await ada.succeed("PUT", "/v1/automations/job", job);
    await ada.post("/v1/automations/job/publish");
    await rig.publish(job);
    await rig.post("/v1/publish", { automations: [manual([NOTE])], dry_run: true });
    await rig.start();
    const run = await ada.post("/v1/automations/job/runs");
    await rig.post(`/v1/runs/${run.id}/cancel`);
    await ada.post("/v1/automations/job/pause");
    await ada.request("POST", "/v1/keys", { name: "refused", role: "admin" });
    await ada.request("POST", "/v1/automations/absent/pause");
    await rig.post("/v1/password-resets", { email: ada.email });
    await rig.succeed("PATCH", `/v1/members/${ada.id}`, { role: "viewer" });

    const log = await rig.get("/v1/audit");
    expect(summaryOf(log)).toEqual([
      ["Server key", "invitation.created", ada.email],
      [ada.email, "member.joined", ada.email],
      [ada.email, "automation.saved", "job"],
      [ada.email, "automation.published", "job"],
      [ada.email, "run.started", run.id],
      ["Server key", "run.cancelled", run.id],
      [ada.email, "automation.paused", "job"],
      ["Server key", "password.reset_requested", ada.email],
      ["Server key", "member.role_changed", ada.email],
    ]);
    expect(log.data[0]).toMatchObject({ at: at("08:00:30"), details: { from: "editor", to: "viewer" } });
    const first = await rig.get("/v1/audit?limit=5");
    const second = await rig.get(`/v1/audit?limit=5&cursor=${first.next_cursor}`);
    expect([[...first.data, ...second.data], second.next_cursor]).toEqual([log.data, null]);
  });

  it("holds the entry by the time the answer comes", async () => {
    const rig = await startRig();
    const admin = await addKey(rig, "admin");
    const { key } = await admin.post("/v1/keys", { name: "Shop", role: "sender" });
    const { items } = await rig.store.read.access.audit.list(1, { limit: 1 });
    expect(items).toMatchObject([{ actor: { type: "key", id: admin.id }, action: "key.created", target: "Shop" }]);
    expect(JSON.stringify(items)).not.toContain(key);
  });
});
