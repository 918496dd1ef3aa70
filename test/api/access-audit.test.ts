// Makes every audited change twice: first while the audit log refuses entries, and then as usual.
// It is then repeated under its idempotency key, which must change nothing.
import { expect, it } from "vitest";
import { isOnPostgres } from "../support/database.ts";
import { addWorkspace, PASSWORD, tokenOf, Visitor } from "../support/people.ts";
import { at, manual, NOTE, onEvent, pause, scheduled, startRig } from "../support/rig.ts";

/** A new route that is not a GET fails the test until it is here, or makes its change below. */
const UNAUDITED = [
  "POST /v1/calendars/read",
  "POST /v1/check",
  "POST /v1/next",
  "POST /v1/preview",
  "POST /v1/forecast",
  "POST /v1/links/inspect",
  "POST /v1/hooks/{token}",
  "POST /l/{token}",
  "POST /u/{token}",
  "POST /v1/sources/{name}/posts/{id}/preview",
  "POST /v1/session",
  "POST /v1/sso/begin",
  "DELETE /v1/session",
];

/** These belong to no workspace. */
const UNREPEATABLE = /links|password|rekey|sso/;

const FULL_LOG = isOnPostgres
  ? [
      "ALTER TABLE audit_log ADD CONSTRAINT is_full CHECK (false) NOT VALID",
      "ALTER TABLE audit_log DROP CONSTRAINT is_full",
    ]
  : [
      "CREATE TRIGGER is_full BEFORE INSERT ON audit_log BEGIN SELECT RAISE(ABORT, 'is_full'); END",
      "DROP TRIGGER is_full",
    ];

const TABLES = isOnPostgres
  ? "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename <> 'locks'"
  : "SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'sqlite_sequence'";

async function startAudited() {
  const rig = await startRig({ oidc: { issuer: "https://id.example.com", clientId: "a", clientSecret: "b" } });
  // An attempt at a password is counted whatever becomes of it.
  const tables = (await rig.sql.column(TABLES)).filter((table) => table !== "failed_attempts");
  const everything = async () => {
    const rows = await Promise.all(tables.map((table) => rig.sql.rows(`SELECT * FROM ${table}`)));
    return { rows: rows.map((some) => some.map((row) => JSON.stringify(row)).sort()), sent: rig.sent.length };
  };
  const actions = () => rig.sql.column("SELECT action FROM audit_log ORDER BY seq");
  const tried = new Set();

  /** `route` is as in "DELETE /v1/keys/{id}", and `value` goes in its braces, or a list of values in each. */
  async function change(caller, expected, route, value?, body?) {
    const values = [value].flat();
    const [method, url] = route.replace(/\{\w+\}/g, () => values.shift()).split(" ");
    tried.add(route.split("?")[0]);
    await rig.settle();
    const [before, earlier] = [await everything(), await actions()];
    await rig.sql.run(FULL_LOG[0]);
    expect((await caller.request(method, url, body)).status, route).toBe(500);
    await rig.settle();
    await rig.sql.run(FULL_LOG[1]);
    expect(rig.errors.at(-1).err.message, route).toContain("is_full");
    expect(await everything(), route).toEqual(before);

    const headers = { "idempotency-key": `change ${earlier.length}` };
    const answer = await caller.succeed(method, url, body, headers);
    await rig.settle();
    if (!UNREPEATABLE.test(route)) {
      const after = await everything();
      const again = await caller.succeed(method, url, body, headers);
      await rig.settle();
      // A run or a job is given as it is now.
      expect(again.id ?? again, route).toEqual(answer.id ?? answer);
      expect(await everything(), route).toEqual(after);
    }
    expect((await actions()).slice(earlier.length), route).toEqual([expected].flat());
    return answer;
  }
  return { rig, change, tried };
}

async function changeAccess(rig, change) {
  const ada = new Visitor(rig);
  const account = { name: "Ada", password: PASSWORD };
  const email = "ada@example.com";
  const token = tokenOf((await rig.access.links.issueSetup()).path);
  await change(ada, "member.joined", "POST /v1/links/setup", "", { ...account, token, email });
  const password = { current_password: PASSWORD, new_password: "another long one" };
  await change(ada, "password.changed", "POST /v1/session/password", "", password);
  const reset = await change(rig, "password.reset_requested", "POST /v1/password-resets", "", { email });
  await change(ada, "password.reset", "POST /v1/links/reset", "", { token: tokenOf(reset.url), password: PASSWORD });

  const invite = (email) => change(ada, "invitation.created", "POST /v1/invitations", "", { email, role: "viewer" });
  await change(ada, "invitation.revoked", "DELETE /v1/invitations/{id}", (await invite("cy@example.com")).id);
  const joining = { ...account, token: tokenOf((await invite("bo@example.com")).url) };
  const { person } = await change(new Visitor(rig), "member.joined", "POST /v1/links/invite", "", joining);
  await change(ada, "member.role_changed", "PATCH /v1/members/{id}", person.id, { role: "editor" });
  await change(ada, "member.removed", "DELETE /v1/members/{id}", person.id);

  const key = await change(ada, "key.created", "POST /v1/keys", "", { name: "Shop", role: "sender" });
  await change(ada, "key.revoked", "DELETE /v1/keys/{id}", key.id);
  await change(ada, "workspace.renamed", "PATCH /v1/workspace", "", { name: "Shop" });
  await change(rig, "workspace.created", "POST /v1/workspaces", "", { name: "Other" });
  return ada;
}

/** A real provider takes a code only once, and each change is tried twice. */
async function signOn(rig, change, ada) {
  const { onSend } = rig;
  const issuer = rig.site.oidc.issuer;
  async function visit(visitor, claims) {
    rig.onSend = (attempt) =>
      attempt.answer(200, {}, { issuer, authorization_endpoint: issuer, token_endpoint: issuer });
    const { state, nonce } = Object.fromEntries(new URL((await visitor.post("/v1/sso/begin", {})).url).searchParams);
    const parts = [{ alg: "RS256" }, { iss: issuer, aud: "a", iat: 0, exp: 2 ** 40, nonce, ...claims }, "signature"];
    const id_token = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
    rig.onSend = (attempt) => {
      // Asking who someone is changes nothing.
      rig.sent.pop();
      attempt.answer(200, {}, { access_token: "a", token_type: "bearer", id_token });
    };
    return { query: `code=1&state=${state}` };
  }
  await change(ada, "group.set", "PUT /v1/groups/{name}", "staff", { role: "viewer" });
  const guest = new Visitor(rig);
  const newcomer = await visit(guest, { sub: "1", email: "di@example.com", groups: ["staff"] });
  await change(guest, "member.joined", "POST /v1/sso/finish", "", newcomer);
  await change(ada, ["member.removed", "group.deleted"], "DELETE /v1/groups/{name}", "staff");
  const { ticket } = (await guest.post("/v1/sso/finish", await visit(guest, { sub: "2", email: "ada@example.com" })))
    .needs_password;
  await change(guest, "account.linked", "POST /v1/sso/password", "", { ticket, password: PASSWORD });
  await change(ada, "account.unlinked", "DELETE /v1/session/sso");
  rig.onSend = onSend;
}

async function changeResources(change) {
  const smtp = { type: "smtp", url: "smtp://example.com", from: "shop@example.com" };
  await change("secret.set", "PUT /v1/secrets/{name}", "a", { value: "a value" });
  await change("secret.deleted", "DELETE /v1/secrets/{name}", "a");
  await change("variable.set", "PUT /v1/vars/{name}", "a", { value: "a value" });
  await change("variable.deleted", "DELETE /v1/vars/{name}", "a");
  await change("topic.set", "PUT /v1/topics/{name}", "a", { title: "News" });
  await change("topic.opted_out", "PUT /v1/topics/{name}/opt-outs/{address}", ["a", "ada@example.com"]);
  await change("topic.opted_in", "DELETE /v1/topics/{name}/opt-outs/{address}", ["a", "ada@example.com"]);
  await change("topic.deleted", "DELETE /v1/topics/{name}", "a");
  await change("calendar.set", "PUT /v1/calendars/{name}", "a", { days: [] });
  await change("calendar.deleted", "DELETE /v1/calendars/{name}", "a");
  await change("connection.set", "PUT /v1/connections/{name}", "a", smtp);
  await change(["connection.tested", "connection.test_succeeded"], "POST /v1/connections/{name}/test", "a", {
    to: "ada@example.com",
  });
  await change("connection.deleted", "DELETE /v1/connections/{name}", "a");
  await change(["step.tested", "step.test_succeeded"], "POST /v1/test-step", "", {
    automation: manual([{ id: "call", type: "http", url: "https://example.com" }]),
    step: "call",
  });
  await change("source.saved", "PUT /v1/sources/{name}", "a", { type: "paid" });
  await change("source.renewed", "POST /v1/sources/{name}/renew", "a");
  await change("source.deleted", "DELETE /v1/sources/{name}", "a");
}

async function connectByOAuth(rig, change) {
  const auth = {
    type: "oauth2",
    token_url: "https://example.com/token",
    authorize_url: "https://example.com/auth",
    client_id: "a",
  };
  await rig.succeed("PUT", "/v1/connections/api", { type: "http", base_url: "https://example.com", auth });
  rig.onSend = (attempt) => attempt.answer(200, {}, { access_token: "token" });
  const { url } = await change("connection.authorizing", "POST /v1/connections/{name}/authorization", "api");
  const query = `code=1&state=${new URL(url).searchParams.get("state")}`;
  await change(["connection.connecting", "connection.connected"], "POST /v1/connections/{name}/grant", "api", {
    query,
  });
}

async function takePost(rig, change) {
  const { path } = await rig.succeed("PUT", "/v1/sources/b", { type: "{{ body.missing }}" });
  await rig.request("POST", path, {});
  await rig.succeed("PUT", "/v1/sources/b", { type: "paid" });
  const [{ id }] = (await rig.get("/v1/sources/b/posts")).data;
  await change("source.post_taken", "POST /v1/sources/{name}/posts/{id}/take", ["b", id]);
}

async function changeAutomations(rig, change) {
  const job = "/v1/automations/{name}";
  await change("automation.saved", `PUT ${job}`, "job", manual([NOTE]));
  await change("automation.published", `POST ${job}/publish`, "job");
  await change("automation.set_aside", `POST ${job}/revisions`, "job", manual([pause("1h")]));
  await change("automation.restored", "POST /v1/automations/{name}/revisions/{revision}/restore", ["job", 2]);
  await change("automation.discarded", `DELETE ${job}/draft`, "job");
  await change("automation.deleted", `DELETE ${job}`, "job");
  const automations = [onEvent({ event: "booked" }, [pause("1h"), { ...pause("1h"), id: "again" }])];
  await change("automation.published", "POST /v1/publish", "", { automations });

  const { id } = await change("run.started", `POST ${job}/runs`, "job", {});
  await change("run.woken", "POST /v1/runs/{id}/wake", id, {});
  await change("run.cancelled", "POST /v1/runs/{id}/cancel", id);
  await change("run.started", "POST /v1/runs/{id}/start-again", id);
  await change("run.upgraded", "POST /v1/runs/{id}/upgrade", id);
  await change("run.retried", "POST /v1/runs/{id}/retry", id);

  await change("automation.paused", `POST ${job}/pause`, "job");
  const event = await change("event.sent", "POST /v1/events", "", { type: "booked" });
  await change("event.sent", "POST /v1/events", "", [{ type: "booked" }, { type: "booked" }]);
  await change("automation.resumed", `POST ${job}/resume`, "job");
  await change("event.replayed", "POST /v1/events/{id}/replay", event.id, {});
  await change("automation.events_replayed", `POST ${job}/missed-events/replay`, "job");

  // Counted beforehand, since a count is a write of its own.
  const order = { action: "wake", filter: { automation: "job" } };
  const { snapshot } = await rig.post("/v1/bulk", { ...order, dry_run: true });
  const bulk = await change("bulk.started", "POST /v1/bulk", "", { ...order, snapshot });
  await change("bulk.stopped", "POST /v1/bulk/{id}/stop", bulk.id);
  await change(["automation.deletion_started", "automation.deleted"], `DELETE ${job}?cancel_runs=true`, "job");
}

async function changeSchedules(rig, change) {
  const job = "/v1/automations/{name}";
  const named = ["keyed", "a"];
  await rig.publish(scheduled({ keyed: true, repeat: "hour" }, [pause("1h")], { name: "keyed" }));
  await change("schedule.set", `PUT ${job}/schedules/{key}`, named, { minute: 5 });
  await change("schedule.set", `PUT ${job}/schedules`, "keyed", [{ key: "b" }, { key: "c" }]);
  await change("schedule.paused", `POST ${job}/schedules/{key}/pause`, named);
  await change("schedule.resumed", `POST ${job}/schedules/{key}/resume`, named);
  const order = { from: at("05:00"), to: at("08:00"), key: "a" };
  const { id } = await change("backfill.started", `POST ${job}/backfills`, "keyed", order);
  await change("backfill.stopped", `POST ${job}/backfills/{id}/stop`, ["keyed", id]);
  await change("schedule.deleted", `DELETE ${job}/schedules/{key}`, named);
}

async function erase(rig, change, tried) {
  await rig.publish(manual([NOTE], { name: "brief" }));
  await change("run.deleted", "DELETE /v1/runs/{id}", (await rig.start({}, "brief")).id);
  await change("event.deleted", "DELETE /v1/events/{id}", (await rig.post("/v1/events", { type: "noted" })).id);
  await rig.start({ subject: "ada" }, "brief");
  await change(["subject.erasure_started", "subject.erased"], "DELETE /v1/subjects/{subject}", "ada");

  // Its log goes with it, and its key cannot repeat the request.
  const other = await addWorkspace(rig, "Doomed");
  await rig.sql.run(FULL_LOG[0]);
  expect((await other.request("DELETE", "/v1/workspace?name=Doomed")).status).toBe(500);
  await rig.sql.run(FULL_LOG[1]);
  await other.get("/v1/automations");
  tried.add("DELETE /v1/workspace");
}

it("stores no change without its audit entry, on any route", async () => {
  const { rig, change, tried } = await startAudited();
  const ada = await changeAccess(rig, change);
  const changeAsAda = (...args) => change(ada, ...args);
  await signOn(rig, change, ada);
  await changeResources(changeAsAda);
  await connectByOAuth(rig, changeAsAda);
  await changeAutomations(rig, changeAsAda);
  await changeSchedules(rig, changeAsAda);
  await takePost(rig, changeAsAda);
  rig.secretKeys.unshift("a-new-secret-key-for-tests-0123456789");
  await rig.restartAt(rig.now);
  await change(rig, ["secrets.rekey_started", "secrets.rekeyed"], "POST /v1/secrets/rekey");
  await erase(rig, changeAsAda, tried);

  const routes = Object.entries((await rig.get("/openapi.json")).paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => `${method.toUpperCase()} ${path}`),
  );
  const untried = routes.filter((route) => !route.startsWith("GET ") && !tried.has(route));
  expect(untried.sort()).toEqual(UNAUDITED.toSorted());
});
