import { describe, expect, it, vi } from "vitest";
import { hashPassword } from "../../src/access/passwords.ts";
import { hashToken } from "../../src/access/tokens.ts";
import { addKey, addMember, addWorkspace, PASSWORD, tokenOf, Visitor } from "../support/people.ts";
import { startRig } from "../support/rig.ts";

const ADA = { name: "Ada", email: "ada@example.com", password: PASSWORD };
const DAY = 86_400_000;

const setupToken = async (rig) => tokenOf((await rig.access.links.issueSetup()).path);
const invite = async (admin, email, role = "viewer", more = {}) =>
  tokenOf((await admin.post("/v1/invitations", { email, role, ...more })).url);
const accept = (visitor, token, more = { name: "Bo", password: PASSWORD }) =>
  visitor.request("POST", "/v1/links/invite", { token, ...more });
const codeOf = async (answer) => (await answer).body.code;

describe("set-up", () => {
  it("creates the first admin once, and signs them in", async () => {
    const rig = await startRig();
    const ada = new Visitor(rig);
    expect(await ada.get("/v1/session")).toEqual({
      account: null,
      sign_in: { password: true, sso: false },
      setup_needed: true,
      person: null,
      key: null,
      workspace: null,
      workspaces: [],
    });
    const token = await setupToken(rig);
    expect(await ada.post("/v1/links/inspect", { token })).toMatchObject({ purpose: "setup", workspace: "Main" });
    const session = await ada.post("/v1/links/setup", { ...ADA, email: " Ada@Example.com ", token });
    expect(session).toEqual({
      account: { signed_in_by: "password", has_password: true, is_linked: false },
      sign_in: { password: true, sso: false },
      setup_needed: false,
      person: { id: expect.any(String), name: "Ada", email: "ada@example.com" },
      key: null,
      workspace: { id: 1, name: "Main", role: "admin" },
      workspaces: [{ id: 1, name: "Main", role: "admin" }],
    });
    expect(await ada.get("/v1/session")).toEqual(session);
    expect(await codeOf(new Visitor(rig).request("POST", "/v1/links/setup", { ...ADA, token }))).toBe("link_not_valid");
    expect(await rig.access.links.issueSetup()).toBeUndefined();
  });

  it("lets only one of two simultaneous uses through", async () => {
    const rig = await startRig();
    const token = await setupToken(rig);
    const use = (email) => new Visitor(rig).request("POST", "/v1/links/setup", { ...ADA, email, token });
    const answers = await Promise.all([use("a@example.com"), use("b@example.com")]);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 404]);
    expect((await rig.get("/v1/members")).data).toHaveLength(1);
  });

  it("takes only the newest link, no other kind of link, and none once an admin has joined", async () => {
    const rig = await startRig();
    const use = (token) => codeOf(new Visitor(rig).request("POST", "/v1/links/setup", { ...ADA, token }));
    const older = await setupToken(rig);
    const newer = await setupToken(rig);
    expect(await use(older)).toBe("link_not_valid");
    expect(await use(await invite(rig, ADA.email))).toBe("link_not_valid");
    await addMember(rig, "admin");
    expect(await use(newer)).toBe("link_not_valid");
  });

  it("names each wrong field without repeating the password, and keeps the link", async () => {
    const rig = await startRig();
    const ada = new Visitor(rig);
    const token = await setupToken(rig);
    const { body } = await ada.request("POST", "/v1/links/setup", {
      token,
      name: " ",
      email: "a",
      password: "hunter2",
    });
    expect(body.problems.map(({ path }) => path)).toEqual(["name", "email", "password"]);
    expect(JSON.stringify(body)).not.toContain("hunter2");
    await ada.post("/v1/links/setup", { ...ADA, token });
  });

  it("is not undone by an older invitation", async () => {
    const rig = await startRig();
    const ada = new Visitor(rig);
    const invitation = await invite(rig, ADA.email);
    await ada.post("/v1/links/setup", { ...ADA, token: await setupToken(rig) });
    expect((await accept(ada, invitation, {})).body.workspace.role).toBe("admin");
  });
});

describe("sessions", () => {
  it("last through a restart, and end with signing out", async () => {
    const rig = await startRig();
    const { email } = await addMember(rig, "viewer");
    const browser = new Visitor(rig);
    expect((await browser.signIn(email.toUpperCase())).body.workspace.role).toBe("viewer");
    const copy = new Visitor(rig, { ...browser.headers });
    await rig.restartAt(rig.now);
    await copy.get("/v1/runs");
    await browser.succeed("DELETE", "/v1/session");
    expect(browser.headers.cookie).toBe("belfry_session=");
    expect((await copy.request("GET", "/v1/runs")).status).toBe(401);
  });

  it("answer a wrong password and an unknown address alike, and refuse an altered cookie", async () => {
    const rig = await startRig();
    const { email, headers } = await addMember(rig, "viewer");
    const wrong = await new Visitor(rig).signIn(email, "not the password");
    expect(wrong.body).toMatchObject({ status: 401, code: "wrong_credentials" });
    expect((await new Visitor(rig).signIn("nobody@example.com")).body).toEqual(wrong.body);
    for (const cookie of [headers.cookie.replace("=", "=x"), headers.cookie.split(".")[0], "belfry_session=%zzé"])
      expect((await new Visitor(rig, { cookie }).request("GET", "/v1/runs")).status).toBe(401);
  });

  it("are renewed by use, even on a full disk stay readable, and end after 14 idle days", async () => {
    const rig = await startRig();
    const viewer = await addMember(rig, "viewer");
    const statusAfter = async (days) => {
      await rig.skipTo(new Date(rig.clock.now() + days * DAY).toISOString());
      return (await viewer.request("GET", "/v1/runs")).status;
    };
    const mend = await rig.refuseWrites();
    expect(await statusAfter(2)).toBe(200);
    expect((await viewer.request("DELETE", "/v1/session")).status).toBe(503);
    await mend();
    expect([await statusAfter(11), await statusAfter(13), await statusAfter(15)]).toEqual([200, 200, 401]);
  });

  it("go on with a cookie that a server at commit 5252dbc set", async () => {
    const rig = await startRig();
    const { id: personId, email } = await addMember(rig, "viewer");
    const token = "C4Oi1Jt0xXDdRzLu7mOY9a0INPjD4vbG";
    const cookie = `belfry_session=${token}.toXidJKW7v70Yx11ChKiDD9DBmNziG1YcTmn%2BtJxzzc%3D`;
    const session = {
      tokenHash: hashToken(token),
      personId,
      method: "password",
      createdAt: 0,
      expiresAt: rig.clock.now() + DAY,
    };
    await rig.store.write(({ access }) => access.people.addSession(session));
    const { body, headers } = await new Visitor(rig, { cookie: `theme=dark; ${cookie}` }).request("GET", "/v1/session");
    expect(body.person).toEqual({ id: personId, name: "Ada", email });
    expect(String(headers["set-cookie"])).toContain(`${cookie}; Max-Age=1209600`);
  });

  it("do not begin with a password that is replaced while it is checked", async () => {
    const rig = await startRig();
    const { id, email } = await addMember(rig, "viewer");
    const { people } = rig.store.read.access;
    const [before, replacement] = [await people.findByEmail(email), await hashPassword("another long one")];
    await rig.store.write(({ access }) => access.people.setPassword(id, replacement));
    vi.spyOn(people, "findByEmail").mockResolvedValueOnce(before);
    expect(await rig.access.sessions.signIn(email, PASSWORD)).toBeUndefined();
  });

  it("end elsewhere when the password is changed", async () => {
    const rig = await startRig();
    const here = await addMember(rig, "viewer");
    const elsewhere = new Visitor(rig, { ...here.headers });
    const change = (current_password) =>
      here.request("POST", "/v1/session/password", { current_password, new_password: "another long one" });
    expect((await change("wrong")).body.problems).toMatchObject([{ path: "current_password", code: "wrong_password" }]);
    expect((await change(PASSWORD)).status).toBe(204);
    await here.get("/v1/runs");
    expect((await elsewhere.request("GET", "/v1/runs")).status).toBe(401);
    expect((await elsewhere.signIn(here.email)).status).toBe(401);
    expect((await elsewhere.signIn(here.email, "another long one")).status).toBe(200);
  });
});

describe("invitations", () => {
  it("work once, for the role given", async () => {
    const rig = await startRig({ publicUrl: "https://belfry.example.com" });
    const { url, ...invitation } = await rig.post("/v1/invitations", { email: "bo@example.com", role: "operator" });
    expect(url).toMatch(/^https:\/\/belfry\.example\.com\/invite#[\w-]{43}$/);
    expect((await rig.get("/v1/invitations")).data).toEqual([invitation]);
    const bo = new Visitor(rig);
    const token = tokenOf(url);
    expect(await bo.post("/v1/links/inspect", { token })).toEqual({
      purpose: "invite",
      email: "bo@example.com",
      has_account: false,
      workspace: "Main",
      role: "operator",
      expires_at: "2027-05-10T08:00:30.000Z",
    });
    expect((await accept(bo, token, { password: PASSWORD })).body.problems).toMatchObject([{ path: "name" }]);
    expect((await accept(bo, token)).body.workspace).toEqual({ id: 1, name: "Main", role: "operator" });
    expect(await codeOf(accept(new Visitor(rig), token))).toBe("link_not_valid");
    expect((await rig.get("/v1/invitations")).data).toEqual([]);
    const again = rig.request("POST", "/v1/invitations", { email: "bo@example.com", role: "admin" });
    expect(await codeOf(again)).toBe("already_member");
  });

  it("stop working when expired, revoked or replaced", async () => {
    const rig = await startRig();
    const expired = await invite(rig, "a@example.com", "viewer", { expires_in: "1h" });
    const replaced = await invite(rig, "b@example.com", "admin");
    const revoked = await invite(rig, "b@example.com");
    await rig.succeed("DELETE", `/v1/invitations/${(await rig.get("/v1/invitations")).data[0].id}`);
    await rig.skipTo("2027-05-03T09:00:30Z");
    expect((await rig.get("/v1/invitations")).data).toEqual([]);
    for (const token of [expired, replaced, revoked])
      expect(await codeOf(accept(new Visitor(rig), token))).toBe("link_not_valid");
  });

  it("end with the admin role of whoever made them", async () => {
    const rig = await startRig();
    await addMember(rig, "admin");
    const leaving = await addMember(rig, "admin", "leaving@example.com");
    const key = await addKey(rig, "admin");
    await invite(leaving, "a@example.com", "admin");
    await invite(key, "b@example.com", "admin");
    await invite(rig, "c@example.com");
    await rig.succeed("DELETE", `/v1/members/${leaving.id}`);
    await rig.succeed("DELETE", `/v1/keys/${key.id}`);
    expect((await rig.get("/v1/invitations")).data).toMatchObject([{ email: "c@example.com" }]);
  });

  it("never open an existing account without its password or its session", async () => {
    const rig = await startRig();
    const ada = await addMember(rig, "admin");
    const other = await addWorkspace(rig);
    const token = await invite(other, ada.email);
    const stranger = await addMember(rig, "viewer", "stranger@example.com", other);
    expect((await stranger.post("/v1/links/inspect", { token })).has_account).toBe(true);
    for (const more of [{}, { name: "Eve", password: "a password of my own" }])
      expect((await accept(stranger, token, more)).body.problems).toMatchObject([{ code: "wrong_password" }]);

    expect((await accept(ada, token, {})).body).toMatchObject({
      workspace: { name: "Other", role: "viewer" },
      workspaces: [{ name: "Main" }, { name: "Other" }],
    });
    const third = await invite(await addWorkspace(rig, "Third"), ada.email);
    expect((await accept(new Visitor(rig), third, { password: PASSWORD })).body.person.id).toBe(ada.id);
  });
});

describe("a password reset", () => {
  it("works once, and ends every session", async () => {
    const rig = await startRig();
    const ada = await addMember(rig, "admin");
    const token = tokenOf((await rig.post("/v1/password-resets", { email: ada.email })).url);
    await ada.get("/v1/runs");
    const browser = new Visitor(rig);
    const reset = () => browser.request("POST", "/v1/links/reset", { token, password: "another long one" });
    expect((await reset()).body.person.id).toBe(ada.id);
    await browser.get("/v1/runs");
    expect(await codeOf(reset())).toBe("link_not_valid");
    expect((await ada.request("GET", "/v1/runs")).status).toBe(401);
    expect((await ada.signIn(ada.email)).status).toBe(401);
  });

  it("needs an account, lasts an hour, and takes no invitation for a link", async () => {
    const rig = await startRig();
    const { email } = await addMember(rig, "admin");
    expect(await codeOf(rig.request("POST", "/v1/password-resets", { email: "x@example.com" }))).toBe(
      "person_not_found",
    );
    const late = tokenOf((await rig.post("/v1/password-resets", { email })).url);
    const invitation = await invite(await addWorkspace(rig), email);
    await rig.skipTo("2027-05-03T09:00:30Z");
    for (const token of [late, invitation]) {
      const answer = new Visitor(rig).request("POST", "/v1/links/reset", { token, password: "another long one" });
      expect(await codeOf(answer)).toBe("link_not_valid");
    }
  });
});

describe("members", () => {
  it("keep their last admin, even when two step down at once", async () => {
    const rig = await startRig();
    const ada = await addMember(rig, "admin");
    const demote = ({ id }) => rig.request("PATCH", `/v1/members/${id}`, { role: "editor" });
    expect(await codeOf(demote(ada))).toBe("last_admin");
    expect(await codeOf(ada.request("DELETE", `/v1/members/${ada.id}`))).toBe("last_admin");
    const bo = await addMember(rig, "admin", "bo@example.com");
    expect((await Promise.all([demote(ada), demote(bo)])).map(({ status }) => status).sort()).toEqual([200, 409]);
  });

  it("have a new role, or none, from their next request", async () => {
    const rig = await startRig();
    const bo = await addMember(rig, "viewer");
    expect((await bo.request("GET", "/v1/keys")).body.detail).toBe(
      "The viewer role may not manage the workspace. That takes the admin role.",
    );
    await addMember(rig, "admin");
    await rig.succeed("PATCH", `/v1/members/${bo.id}`, { role: "admin" });
    await bo.get("/v1/keys");
    await rig.succeed("DELETE", `/v1/members/${bo.id}`);
    expect(await codeOf(bo.request("GET", "/v1/runs"))).toBe("not_a_member");
    expect(await bo.get("/v1/session")).toMatchObject({ person: { id: bo.id }, workspace: null });
  });

  it("choose among their workspaces by a header", async () => {
    const rig = await startRig();
    const ada = await addMember(rig, "admin");
    const { id, key } = await ada.post("/v1/workspaces", { name: "Second" });
    expect(key).toBeNull();
    const there = { "belfry-workspace": String(id) };
    await ada.succeed("PATCH", "/v1/workspace", { name: "Staging" }, there);
    expect((await ada.get("/v1/session", there)).workspace).toEqual({ id, name: "Staging", role: "admin" });
    expect((await ada.get("/v1/session", { "belfry-workspace": "99" })).workspace.name).toBe("Main");
    expect(await codeOf(ada.request("GET", "/v1/runs", undefined, { "belfry-workspace": "99" }))).toBe("not_a_member");
  });
});

it("stores no password, key, link or session as it is", async () => {
  const rig = await startRig();
  const ada = await addMember(rig, "admin");
  const secrets = [
    PASSWORD,
    /=([\w-]+)\./.exec(ada.headers.cookie)[1],
    (await addKey(rig, "viewer")).key,
    await invite(ada, "bo@example.com"),
    tokenOf((await rig.post("/v1/password-resets", { email: ada.email })).url),
  ];
  const stored = await rig.database.text();
  expect(stored).toContain("bo@example.com");
  expect(secrets.filter((secret) => stored.includes(secret))).toEqual([]);
});
