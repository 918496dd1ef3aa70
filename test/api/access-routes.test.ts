// Walks every route in the OpenAPI document. A new route fails here until a rule below covers it.
import Fastify from "fastify";
import { expect, it } from "vitest";
import { guardAccess } from "../../src/api/access.ts";
import { addKey, addMember, addWorkspace, Visitor, withKey } from "../support/people.ts";
import { API_KEY, at, NOTE, pause, scheduled, startRig } from "../support/rig.ts";

const MEMBER_ROLES = ["viewer", "operator", "editor", "admin"];
const holders = (...roles) => ["server", ...roles.flatMap((role) => [`${role} key`, `${role} member`])];
const ANYONE = "anyone";

/** Written from the manual, not from what the routes declare. The first match counts. */
const RULES = [
  [/^GET \/(healthz|readyz|openapi\.json)$/, ANYONE],
  [/^(GET|POST|DELETE) \/v1\/session$/, ANYONE],
  [/^POST \/v1\/links\/(inspect|setup|invite|reset)$/, ANYONE],
  [/^(GET|POST) \/v1\/hooks\/\{token\}$/, ANYONE],
  [/^(GET|POST) \/[lu]\/\{token\}$/, ANYONE],
  [/^GET \/v1\/topics\b/, holders(...MEMBER_ROLES)],
  [/^(PUT|DELETE) \/v1\/topics\/\{name\}$/, holders("admin")],
  [/^(PUT|DELETE) \/v1\/topics\/\{name\}\/opt-outs\b/, holders("operator", "editor", "admin")],
  [/^POST \/v1\/sso\/(begin|finish|password)$/, ANYONE],
  [/^(POST \/v1\/session\/password|DELETE \/v1\/session\/sso)$/, MEMBER_ROLES.map((role) => `${role} member`)],
  [/^POST \/v1\/(password-resets|secrets\/rekey)$/, ["server"]],
  [/ \/v1\/(keys|groups|members|invitations|workspaces?|audit|sources)\b/, holders("admin")],
  [/^DELETE \/v1\/(subjects|runs|events)\b/, holders("admin")],
  [/^GET \/v1\/subjects\b/, holders(...MEMBER_ROLES)],
  [/^(PUT|POST|DELETE) \/v1\/(secrets|vars|connections)\b/, holders("admin")],
  [/^GET \/v1\/runs\/\{id\}\/wake-warnings$/, holders("operator", "editor", "admin")],
  [/^GET \/v1\/(run|event)-count$/, holders(...MEMBER_ROLES)],
  [/^GET \/(metrics$|v1\/(automations|runs|bulk|events|secrets|vars|connections)\b)/, holders(...MEMBER_ROLES)],
  [/^GET \/v1\/(calendars|upcoming)\b/, holders(...MEMBER_ROLES)],
  [/^(PUT|DELETE) \/v1\/automations\/\{name\}\/schedules\b/, holders("operator", "editor", "admin", "sender")],
  [/^POST \/v1\/automations\/\{name\}\/schedules\/\{key\}\/(pause|resume)$/, holders("operator", "editor", "admin")],
  [/^POST \/v1\/automations\/\{name\}\/backfills(\/\{id\}\/stop)?$/, holders("operator", "editor", "admin")],
  [/^(PUT|DELETE) \/v1\/calendars\/\{name\}$/, holders("editor", "admin")],
  [/^POST \/v1\/calendars\/read$/, holders("editor", "admin")],
  [/^POST \/v1\/test-step$/, holders("editor", "admin")],
  [/^POST \/v1\/(check|next|preview|forecast)$/, holders(...MEMBER_ROLES)],
  [/^POST \/v1\/(events|automations\/\{name\}\/runs)$/, holders("operator", "editor", "admin", "sender")],
  [/^POST \/v1\/automations\/\{name\}\/(pause|resume)$/, holders("operator", "editor", "admin")],
  [/^POST \/v1\/runs\/\{id\}\/(cancel|retry|wake|upgrade|start-again)$/, holders("operator", "editor", "admin")],
  [
    /^POST \/v1\/(events\/\{id\}|automations\/\{name\}\/missed-events)\/replay$/,
    holders("operator", "editor", "admin"),
  ],
  [/^POST \/v1\/bulk(\/\{id\}\/stop)?$/, holders("operator", "editor", "admin")],
  [/^(PUT|DELETE) \/v1\/automations\/\{name\}$/, holders("editor", "admin")],
  [/^(POST|DELETE) \/v1\/automations\/\{name\}\/(revisions|draft)\b/, holders("editor", "admin")],
  [/^POST \/v1(\/automations\/\{name\})?\/publish$/, holders("editor", "admin")],
];

async function routesOf(rig) {
  const { paths } = await rig.get("/openapi.json");
  return Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([verb, operation]) => {
      const method = verb.toUpperCase();
      const label = `${method} ${path}`;
      return { method, path, label, operation, allowed: RULES.find(([pattern]) => pattern.test(label))?.[1] };
    }),
  );
}

it("admits to each route exactly the callers whom the manual names", async () => {
  const rig = await startRig();
  const callers = { nobody: new Visitor(rig), "wrong key": withKey(rig, "wrong"), server: withKey(rig, API_KEY) };
  for (const role of [...MEMBER_ROLES, "sender"]) callers[`${role} key`] = await addKey(rig, role);
  for (const role of MEMBER_ROLES) callers[`${role} member`] = await addMember(rig, role);
  const routes = await routesOf(rig);
  expect(routes.filter(({ allowed }) => !allowed).map(({ label }) => label)).toEqual([]);

  const signsOut = ({ label }) => Number(label === "DELETE /v1/session");
  for (const { method, path, label, operation, allowed } of routes.toSorted((a, b) => signsOut(a) - signsOut(b))) {
    const outcomes = {};
    const expected = {};
    for (const [who, caller] of Object.entries(callers)) {
      const { status } = await caller.request(method, path.replace(/\{\w+\}/g, "1"));
      outcomes[who] = [401, 403].includes(status) || status >= 500 ? status : "admitted";
      if (allowed === ANYONE) expected[who] = who === "wrong key" && label === "GET /v1/session" ? 401 : "admitted";
      else if (allowed.includes(who)) expected[who] = "admitted";
      else expected[who] = ["nobody", "wrong key"].includes(who) ? 401 : 403;
    }
    expect(outcomes, label).toEqual(expected);
    expect(operation.security.length === 0, label).toBe(allowed === ANYONE);
  }
});

it("shows and changes nothing of another workspace", async () => {
  const rig = await startRig();
  await rig.succeed("PATCH", "/v1/workspace", { name: "private" });
  await rig.publish(scheduled({ repeat: "minute" }, [pause("1h"), NOTE], { title: "private" }));
  await rig.runFor("2m");
  await rig.publish(scheduled({ keyed: true, repeat: "minute" }, [pause("1h"), NOTE], { title: "private" }));
  await rig.succeed("PUT", "/v1/automations/job/schedules/1", { data: { note: "private" } });
  const backfill = { from: at("07:00"), to: at("07:05"), key: "1" };
  await rig.succeed("PUT", "/v1/secrets/job", { value: "private" });
  await rig.succeed("PUT", "/v1/calendars/job", { days: [{ date: "2027-12-24", name: "private" }] });
  await rig.succeed("PUT", "/v1/vars/job", { value: "private" });
  await rig.succeed("PUT", "/v1/topics/job", { title: "private" });
  await rig.succeed("PUT", "/v1/topics/job/opt-outs/private@example.com");
  await rig.succeed("PUT", "/v1/topics/job/opt-outs/both@example.com");
  await rig.succeed("PUT", "/v1/connections/job", {
    type: "smtp",
    url: "smtp://example.com",
    from: "private@example.com",
  });
  await rig.succeed("PUT", "/v1/groups/job", { role: "admin" });
  const source = await rig.succeed("PUT", "/v1/sources/job", { type: "private" });
  await rig.request("POST", source.path, "private");
  const ids = {
    automations: (await rig.post("/v1/automations/job/backfills", backfill)).id,
    sources: (await rig.get("/v1/sources/job/posts")).data[0].id,
    events: (await rig.post("/v1/events", { type: "private", key: "private", subject: "1" })).id,
    bulk: (await rig.post("/v1/bulk", { action: "retry", filter: { key: "private" } })).id,
    runs: (await rig.start({ key: "private", subject: "1", data: { note: "private" } })).id,
    members: (await addMember(rig, "editor", "private@example.com")).id,
    keys: (await rig.post("/v1/keys", { name: "private", role: "admin" })).id,
    invitations: (await rig.post("/v1/invitations", { email: "both@example.com", role: "admin" })).id,
  };
  const otherKey = await addWorkspace(rig);
  const otherMember = await addMember(rig, "admin", "other@example.com", otherKey);
  const mine = scheduled({ repeat: "hour" }, [NOTE], { title: "mine" });
  const bodies = {
    "PUT /v1/sources/{name}": { type: "mine" },
    "POST /v1/events": { type: "mine", id: "mine" },
    "POST /v1/bulk": { action: "cancel", filter: {} },
    "PUT /v1/automations/{name}": mine,
    "PUT /v1/automations/{name}/schedules": [{ key: "1" }],
    "POST /v1/automations/{name}/backfills": backfill,
    "POST /v1/publish": { automations: [mine] },
    "PUT /v1/secrets/{name}": { value: "mine" },
    "PUT /v1/calendars/{name}": { days: [] },
    "PUT /v1/vars/{name}": { value: "mine" },
    "PUT /v1/connections/{name}": { type: "smtp", url: "smtp://example.com", from: "mine@example.com" },
    "POST /v1/connections/{name}/test": { to: "mine@example.com" },
    "POST /v1/connections/{name}/grant": { query: "" },
    "PUT /v1/groups/{name}": { role: "viewer" },
    "PATCH /v1/members/{id}": { role: "viewer" },
    "PATCH /v1/workspace": { name: "Mine" },
    "POST /v1/keys": { name: "mine", role: "admin" },
    "POST /v1/invitations": { email: "both@example.com", role: "viewer" },
    "POST /v1/password-resets": { email: "private@example.com" },
  };

  const tables = await rig.database.tablesWith(rig.sql, "workspace_id");
  const queries = ["workspaces WHERE id = 1", ...tables.map((table) => `${table} WHERE workspace_id = 1`)];
  const firstWorkspace = () => Promise.all(queries.map((rows) => rig.sql.rows(`SELECT * FROM ${rows}`)));
  await rig.settle();
  const before = await firstWorkspace();

  // The routes that create "job" in the other workspace come last, so that until then it is not found.
  const creates = ({ method, label }) => Number(method === "PUT" || label === "POST /v1/publish");
  const routes = (await routesOf(rig)).filter(({ label }) => label !== "DELETE /v1/session");
  for (const route of routes.toSorted((a, b) => creates(a) - creates(b))) {
    const { method, path, label, allowed } = route;
    const values = { name: "job", address: "both@example.com", id: ids[path.split("/")[2]] };
    const url = path.replace(/\{(\w+)\}/g, (_all, name) => values[name] ?? "1");
    for (const outsider of [otherKey, otherMember]) {
      const { status, body } = await outsider.request(method, url, bodies[label]);
      expect(JSON.stringify(body), label).not.toMatch(/private|automation=\\"job/);
      if (label.match(/^GET \/v1\/(groups|secrets|vars|calendars|connections|automations|runs|sources)$/))
        expect(body.data, label).toEqual([]);
      if (label === "GET /v1/upcoming") expect(body.automations, label).toEqual([]);
      // Any text is a subject, whether or not anything has it.
      if (url !== path && !creates(route) && !path.includes("{subject}")) expect(status, label).toBe(404);
      if (allowed === ANYONE || path.startsWith("/v1/session/")) continue;
      const asked = await outsider.request(method, url, bodies[label], { "belfry-workspace": "1" });
      expect(asked.body.code, label).toBe("not_a_member");
    }
  }
  await rig.settle();
  expect(await firstWorkspace()).toEqual(before);
  expect((await otherKey.get("/v1/automations")).data).toMatchObject([{ name: "job", title: "mine", version: 1 }]);
  for (const query of ["", "automation=job", "key=private", "status=waiting"])
    expect((await otherKey.get(`/v1/runs?${query}`)).data).toEqual([]);
});

it("keeps the figures of the whole process to the server's key once there are two workspaces", async () => {
  const rig = await startRig();
  await rig.publish(scheduled({ repeat: "hour" }));
  await rig.start();
  const viewer = await addKey(rig, "viewer");
  expect(await viewer.get("/metrics")).toContain("belfry_runs_started_total");
  await addWorkspace(rig);
  const figures = (await viewer.get("/metrics")).split("\n").filter((line) => /^\w/.test(line));
  expect(new Set(figures.map((line) => /^\w+/.exec(line)[0]))).toEqual(new Set(["belfry_runs"]));
  expect(await rig.get("/metrics")).toContain("belfry_runs_started_total");
});

it("refuses to add a route that does not say who may call it", () => {
  const app = Fastify();
  guardAccess(app, {});
  expect(() => app.get("/a", () => "")).toThrow("GET /a must say who may call it");
  expect(() => app.get("/b", { config: { audit: "b.read" } }, () => "")).toThrow("GET /b must say");
});
