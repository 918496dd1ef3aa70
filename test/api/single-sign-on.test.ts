import { describe, expect, it } from "vitest";
import { addMember, addWorkspace, PASSWORD, tokenOf, Visitor } from "../support/people.ts";
import { SECRET_KEY, startRig } from "../support/rig.ts";
import { startSsoRig } from "../support/single-sign-on.ts";

const EMAIL = "ada@example.com";
const ADA = { sub: "1", email: "Ada@Example.com", email_verified: true, name: "Ada Lovelace" };
const inGroups = (...groups) => ({ ...ADA, groups });

const setGroup = (admin, name, role) => admin.succeed("PUT", `/v1/groups/${encodeURIComponent(name)}`, { role });
const invite = async (rig, email, role = "editor") => tokenOf((await rig.post("/v1/invitations", { email, role })).url);
const rolesOf = async (visitor) => (await visitor.get("/v1/session")).workspaces.map(({ id, role }) => `${id} ${role}`);
const statusOf = async (visitor) => (await visitor.request("GET", "/v1/runs")).status;
const refusalOf = ({ status, body }) => `${status} ${body.code}`;
const givePassword = ({ visitor, body }, password) =>
  visitor.request("POST", "/v1/sso/password", { ticket: body.needs_password.ticket, password });

async function useResetLink(rig) {
  const visitor = new Visitor(rig);
  const token = tokenOf((await rig.post("/v1/password-resets", { email: EMAIL })).url);
  await visitor.post("/v1/links/reset", { token, password: PASSWORD });
  return visitor;
}

describe("someone new", () => {
  it("has no access and no account without a group or an invitation's link", async () => {
    const { rig, signOn } = await startSsoRig();
    await setGroup(rig, "staff", "viewer");
    await invite(rig, EMAIL);
    const answer = await signOn(inGroups("Staff", "guests"));
    expect([refusalOf(answer), await statusOf(answer.visitor)]).toEqual(["403 no_access", 401]);
    expect(await rig.sql.rows("SELECT * FROM people")).toEqual([]);
  });

  it("joins by an invitation, under its address, and is known by subject from then on", async () => {
    const { rig, signOn } = await startSsoRig();
    const token = await invite(rig, "lovelace@example.com");
    const { session } = (await signOn(ADA, { token })).body;
    expect(session).toMatchObject({
      person: { name: "Ada Lovelace", email: "lovelace@example.com" },
      account: { signed_in_by: "sso", has_password: false, is_linked: true },
      workspace: { role: "editor" },
    });
    const again = await signOn({ sub: "1", email: "married@example.com" }, { next: "/runs" });
    expect(again.body).toMatchObject({ session: { person: session.person }, next: "/runs" });
    expect(refusalOf(await signOn({ sub: "2" }, { token }))).toBe("404 link_not_valid");
    expect(refusalOf(await signOn(ADA, { token: await invite(rig, "bo@example.com") }))).toBe("409 other_address");
    expect((await new Visitor(rig).signIn("lovelace@example.com")).status).toBe(401);
  });

  it("becomes the first admin by the set-up link", async () => {
    const { rig, signOn } = await startSsoRig({ arePasswordsOff: true });
    const { body } = await signOn(ADA, { token: tokenOf((await rig.access.links.issueSetup()).path) });
    expect(body.session).toMatchObject({ setup_needed: false, person: { email: EMAIL }, workspace: { role: "admin" } });
  });

  it("needs an address that the provider does not doubt, to join by a group", async () => {
    const { rig, signOn } = await startSsoRig();
    await setGroup(rig, "staff", "viewer");
    for (const claims of [{ email_verified: false }, { email: undefined }, { email: "no address" }])
      expect(refusalOf(await signOn({ ...inGroups("staff"), ...claims }))).toBe("403 no_email");
    const { body } = await signOn({ sub: "1", email: EMAIL, groups: "staff" });
    expect(body.session.person).toMatchObject({ name: "ada", email: EMAIL });
  });
});

describe("an existing account", () => {
  it("is linked by its password, and never by its address, an invitation or a reset link", async () => {
    const { rig, signOn } = await startSsoRig();
    const { id } = await addMember(rig, "admin", EMAIL);
    await setGroup(rig, "staff", "viewer");
    const token = await invite(await addWorkspace(rig), EMAIL);
    const [byAddress, byInvitation] = [await signOn(inGroups("staff")), await signOn({ sub: "2" }, { token })];
    for (const answer of [byAddress, byInvitation]) {
      expect(answer.body).toMatchObject({ session: null, needs_password: { email: EMAIL } });
      expect((await givePassword(answer, "a wrong one")).body.problems).toMatchObject([{ code: "wrong_password" }]);
      expect(await statusOf(answer.visitor)).toBe(401);
    }
    const reset = tokenOf((await rig.post("/v1/password-resets", { email: EMAIL })).url);
    expect(refusalOf(await signOn(ADA, { token: reset }))).toBe("404 link_not_valid");
    expect(await rig.sql.rows("SELECT * FROM identities")).toEqual([]);

    const { body } = await givePassword(byInvitation, PASSWORD);
    expect(body.session).toMatchObject({ person: { id }, workspace: { id: 2, role: "editor" } });
    expect((await rig.get("/v1/audit")).data[0]).toMatchObject({ action: "account.linked", target: EMAIL });
    expect(refusalOf(await givePassword(byAddress, PASSWORD))).toBe("409 already_linked");
    expect(refusalOf(await signOn(ADA))).toBe("409 already_linked");
  });

  it("is linked by a ticket only once, so that it brings back no group", async () => {
    const { rig, signOn } = await startSsoRig();
    await addMember(rig, "viewer", EMAIL);
    await setGroup(rig, "leads", "admin");
    const answer = await signOn(inGroups("leads"));
    await givePassword(answer, PASSWORD);
    await signOn(inGroups());
    expect(refusalOf(await givePassword(answer, PASSWORD))).toBe("409 invalid_state");
  });

  it("allows few guesses at that password, and for a short time", async () => {
    const { rig, signOn } = await startSsoRig();
    await addMember(rig, "admin", EMAIL);
    const answer = await signOn(ADA);
    for (let count = 0; count < 9; count++) await rig.access.attempts.countFailure("127.0.0.1", EMAIL);
    expect((await givePassword(answer, "a wrong one")).status).toBe(422);
    expect((await givePassword(answer, PASSWORD)).status).toBe(429);
    await rig.restartAt(new Date(rig.clock.now() + 16 * 60_000).toISOString());
    expect(refusalOf(await givePassword(answer, PASSWORD))).toBe("409 invalid_state");
  });

  it("is linked and unlinked by its owner while signed in, who must ask for it", async () => {
    const { rig, signOn, visit } = await startSsoRig();
    const [ada, bo] = [await addMember(rig, "viewer", EMAIL), await addMember(rig, "viewer", "bo@example.com")];
    await setGroup(rig, "leads", "editor");
    const elsewhere = { sub: "1", email: "a.l@example.org" };
    expect(refusalOf(await signOn(elsewhere, {}, ada))).toBe("403 no_access");
    expect((await new Visitor(rig).request("POST", "/v1/sso/begin", { link_account: true })).status).toBe(401);
    const query = await visit(ada, elsewhere, { link_account: true });
    await ada.succeed("DELETE", "/v1/session");
    expect(refusalOf(await ada.request("POST", "/v1/sso/finish", { query }))).toBe("409 invalid_state");

    await ada.signIn(EMAIL);
    await signOn({ ...elsewhere, groups: ["leads"] }, { link_account: true }, ada);
    expect(await rolesOf(ada)).toEqual(["1 editor"]);
    expect(refusalOf(await signOn(elsewhere, { link_account: true }, bo))).toBe("409 already_linked");
    expect(refusalOf(await ada.request("DELETE", "/v1/session/sso"))).toBe("409 signed_in_by_sso");

    const byPassword = new Visitor(rig);
    await byPassword.signIn(EMAIL);
    await byPassword.succeed("DELETE", "/v1/session/sso");
    expect(await statusOf(ada)).toBe(401);
    expect((await rig.get("/v1/members")).data.at(-1)).toMatchObject({ email: EMAIL, role: "viewer", group: null });
    expect(refusalOf(await signOn(elsewhere))).toBe("403 no_access");
  });

  it("is not opened by the same subject at another issuer", async () => {
    const { rig, signOn } = await startSsoRig();
    await signOn(ADA, { token: await invite(rig, EMAIL) });
    await rig.sql.run("UPDATE identities SET issuer = 'https://former.example.com/'");
    expect((await signOn(ADA)).body).toMatchObject({ session: null, needs_password: { email: EMAIL } });
    await useResetLink(rig);
    expect((await givePassword(await signOn(ADA), PASSWORD)).body.session.account.is_linked).toBe(true);
  });
});

describe("groups", () => {
  it("give their highest role in each workspace, which ends with the group", async () => {
    const { rig, signOn } = await startSsoRig();
    await setGroup(rig, "staff", "viewer");
    await setGroup(rig, "/it/admins", "admin");
    await setGroup(await addWorkspace(rig), "staff", "operator");
    const { visitor: first } = await signOn(inGroups("staff", "/it/admins"));
    expect(await rolesOf(first)).toEqual(["1 admin", "2 operator"]);
    expect((await rig.get("/v1/members")).data).toMatchObject([{ role: "admin", group: "/it/admins" }]);
    await invite(first, "bo@example.com");

    await signOn(inGroups("staff"));
    expect(await rolesOf(first)).toEqual(["1 viewer", "2 operator"]);
    expect(refusalOf(await signOn(ADA))).toBe("403 no_access");
    expect(await rolesOf(first)).toEqual([]);
    expect((await rig.get("/v1/audit")).data.slice(0, 5).reverse()).toMatchObject([
      { action: "member.joined", details: { role: "admin", group: "/it/admins" } },
      { action: "invitation.created" },
      { action: "member.role_changed", details: { from: "admin", to: "viewer", group: "staff" } },
      { action: "invitation.revoked", target: "bo@example.com" },
      { action: "member.removed", details: { role: "viewer", group: "staff" } },
    ]);
  });

  it("give nothing to a password, and leave a member's own role", async () => {
    const { rig, signOn } = await startSsoRig();
    const ada = await addMember(rig, "operator", EMAIL);
    await setGroup(rig, "leads", "editor");
    await setGroup(await addWorkspace(rig), "leads", "admin");
    const answer = await signOn(inGroups("leads"));
    await givePassword(answer, PASSWORD);
    expect([await rolesOf(answer.visitor), await rolesOf(ada)]).toEqual([["1 editor", "2 admin"], ["1 operator"]]);
    expect(refusalOf(await ada.request("GET", "/v1/runs", undefined, { "belfry-workspace": "2" }))).toBe(
      "403 not_a_member",
    );
    expect(await rolesOf((await signOn(ADA)).visitor)).toEqual(["1 operator"]);
  });

  it("follow an admin's changes at once", async () => {
    const { rig, signOn } = await startSsoRig();
    await setGroup(rig, "staff", "editor");
    const { visitor: ada, body } = await signOn(inGroups("staff", "leads"));
    const member = `/v1/members/${body.session.person.id}`;
    await setGroup(rig, "leads", "admin");
    expect(await rolesOf(ada)).toEqual(["1 admin"]);
    expect(refusalOf(await ada.request("DELETE", "/v1/groups/leads"))).toBe("409 last_admin");
    await addMember(rig, "admin");
    await rig.succeed("DELETE", "/v1/groups/leads");
    expect(await rolesOf(ada)).toEqual(["1 editor"]);
    expect((await rig.get("/v1/groups")).data).toEqual([{ name: "staff", role: "editor" }]);

    await rig.succeed("DELETE", member);
    await setGroup(rig, "staff", "operator");
    expect(await rolesOf(ada)).toEqual([]);
    await signOn(inGroups("staff"));
    expect(refusalOf(await rig.request("PATCH", member, { role: "viewer" }))).toBe("409 role_from_group");
    expect(await rig.succeed("PATCH", member, { role: "operator" })).toMatchObject({ group: null });
    await rig.succeed("DELETE", "/v1/groups/staff");
    expect(await rolesOf(ada)).toEqual(["1 operator"]);
  });

  it("give no role that its holder can make their own", async () => {
    const { rig, signOn } = await startSsoRig();
    await setGroup(rig, "leads", "admin");
    const { visitor, body } = await signOn(inGroups("leads"));
    const answer = await visitor.request("PATCH", `/v1/members/${body.session.person.id}`, { role: "admin" });
    expect(refusalOf(answer)).toBe("409 role_from_group");
  });

  it("are read from another claim, in the ID token too", async () => {
    const { rig, signOn } = await startSsoRig({
      oidc: { groupsClaim: "realm_access.roles", scopes: ["email", "profile"] },
      provider: { conformIdTokenClaims: false },
    });
    await setGroup(rig, "staff", "viewer");
    const { visitor } = await signOn({ ...ADA, realm_access: { roles: [7, "a\0", "staff"] } });
    expect(await rolesOf(visitor)).toEqual(["1 viewer"]);
    expect(rig.sent.map(({ input }) => new URL(input.url).pathname)).toEqual([
      "/.well-known/openid-configuration",
      "/token",
    ]);
  });
});

it("ends its session after a day, however that is used", async () => {
  const { rig, signOn } = await startSsoRig();
  const ada = await addMember(rig, "viewer", EMAIL);
  const start = rig.clock.now();
  const after = (ms) => rig.restartAt(new Date(start + ms).toISOString());
  const { headers } = await signOn(ADA, { link_account: true }, ada);
  expect(headers["set-cookie"][0]).toMatch(/Max-Age=86400; .*HttpOnly.*Secure/);
  await after(86_399_000);
  await ada.post("/v1/session/password", { current_password: PASSWORD, new_password: "another long one" });
  expect(await statusOf(ada)).toBe(200);
  await after(86_400_000);
  expect(await statusOf(ada)).toBe(401);
});

it("lets no password in when they are off, but for a reset link from the server's key", async () => {
  const { rig, signOn } = await startSsoRig();
  const bo = await addMember(rig, "viewer", "bo@example.com");
  await setGroup(rig, "admins", "admin");
  await signOn(inGroups("admins"));
  rig.site.arePasswordsOff = true;
  await rig.restartAt(rig.now);
  expect([await statusOf(bo), refusalOf(await bo.signIn(bo.email))]).toEqual([401, "403 passwords_off"]);
  expect((await bo.get("/v1/session")).sign_in).toEqual({ sso: true, password: false });
  const joining = { token: await invite(rig, "cy@example.com"), name: "Cy", password: PASSWORD };
  expect(refusalOf(await bo.request("POST", "/v1/links/invite", joining))).toBe("403 passwords_off");
  expect((await givePassword(await signOn({ sub: "2", email: bo.email }), PASSWORD)).body.session.person.id).toBe(
    bo.id,
  );

  const ada = await useResetLink(rig);
  expect(await rolesOf(ada)).toEqual(["1 admin"]);
  expect(refusalOf(await new Visitor(rig).signIn(EMAIL))).toBe("403 passwords_off");
  await rig.restartAt(new Date(rig.clock.now() + 86_400_000).toISOString());
  expect(await statusOf(ada)).toBe(401);
});

describe("the provider's answer", () => {
  it("counts once, in the browser that asked, and across a change of the secret key", async () => {
    const { rig, visit } = await startSsoRig();
    await setGroup(rig, "staff", "viewer");
    const [ada, bo] = [new Visitor(rig), new Visitor(rig)];
    const finish = (visitor, query) => visitor.request("POST", "/v1/sso/finish", { query });
    await bo.post("/v1/sso/begin", {});
    const query = await visit(ada, inGroups("staff"));
    const copy = new Visitor(rig, { ...ada.headers });
    for (const other of [bo, new Visitor(rig)]) expect(refusalOf(await finish(other, query))).toBe("409 invalid_state");
    expect(refusalOf(await finish(ada, query.replace(/iss=[^&]+/, "iss=other")))).toBe("409 sso_failed");
    const denied = await finish(ada, query.replace(/code=[^&]+/, "error=access_denied"));
    expect([refusalOf(denied), denied.body.detail]).toEqual([
      "403 sso_refused",
      expect.stringContaining("access_denied"),
    ]);

    rig.secretKeys = ["a-new-secret-key-for-tests-0123456789", SECRET_KEY];
    await rig.restartAt(rig.now);
    await rig.post("/v1/secrets/rekey");
    expect((await finish(ada, query)).status).toBe(200);
    expect(refusalOf(await finish(ada, query))).toBe("409 invalid_state");
    expect(refusalOf(await finish(copy, query))).toBe("409 sso_failed");
  });

  it("is refused with an ID token for another nonce", async () => {
    const { rig, provider } = await startSsoRig();
    const ada = new Visitor(rig);
    const { url } = await ada.post("/v1/sso/begin", {});
    const query = await provider.visit(url.replace(/nonce=[^&]+/, "nonce=other"));
    expect(refusalOf(await ada.request("POST", "/v1/sso/finish", { query }))).toBe("409 sso_failed");
    expect(rig.warnings).toMatchObject([{ reason: expect.stringContaining("nonce") }]);
  });
});

it("logs why a setting does not work, without the client's secret", async () => {
  const wrong = await startSsoRig({ oidc: { clientSecret: "hunter2" } });
  expect(refusalOf(await wrong.signOn(ADA))).toBe("409 sso_failed");
  expect(wrong.rig.warnings).toMatchObject([{ error: "invalid_client" }]);
  expect(JSON.stringify(wrong.rig.warnings)).not.toContain("hunter2");

  const begin = (rig) => new Visitor(rig).request("POST", "/v1/sso/begin", {});
  const { rig, provider } = await startSsoRig({ isAllowed: false });
  expect(refusalOf(await begin(rig))).toBe("409 sso_failed");
  expect(rig.warnings).toMatchObject([{ reason: expect.stringContaining(`--allow-host ${provider.host}`) }]);
  expect(refusalOf(await begin(await startRig()))).toBe("409 sso_off");
});
