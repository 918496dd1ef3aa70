import { describe, expect, test } from "vitest";
import { CLIENT, startAuthorizationServer } from "../support/authorization-server.ts";
import { addMember } from "../support/people.ts";
import { manual } from "../support/rig.ts";
import { startEndpoint, startMailServer, startSendingRig } from "../support/sending.ts";

const PUBLIC_URL = "https://belfry.example.com";
const URL_OF_CONNECTION = "/v1/connections/billing";
const GET = { id: "get", type: "http", connection: "billing", url: "/invoices" };
const tokenIn = ({ headers }) => headers.authorization.slice("Bearer ".length);

async function setUp(flow, answer = (request) => [200, request.headers]) {
  const issuer = await startAuthorizationServer(`${PUBLIC_URL}/settings/connections`);
  const api = await startEndpoint(answer);
  const rig = await startSendingRig([issuer.host, api.host], { publicUrl: PUBLIC_URL });
  const save = (auth = {}) =>
    rig.put(URL_OF_CONNECTION, { type: "http", base_url: api.url, auth: { ...issuer[flow], ...auth } });
  await save();
  await rig.publish(manual([GET]));
  const admin = await addMember(rig, "admin");
  const begin = async () => issuer.visit((await admin.post(`${URL_OF_CONNECTION}/authorization`)).url);
  /** Gives the runs once nothing is queued or in flight. */
  const settled = async (ids) => {
    const runs = () => Promise.all(ids.map(rig.quiet));
    await expect
      .poll(async () => (await runs()).filter(({ status }) => status === "running"), { timeout: 20_000 })
      .toEqual([]);
    return runs();
  };
  return {
    rig,
    issuer,
    api,
    admin,
    save,
    begin,
    settled,
    connect: async () => admin.post(`${URL_OF_CONNECTION}/grant`, { query: await begin() }),
    run: async (count = 1) =>
      settled((await Promise.all(Array.from({ length: count }, () => rig.start()))).map(({ id }) => id)),
  };
}

describe("client credentials", () => {
  test("give many runs one token, which is renewed before it ends and appears nowhere", async () => {
    const { rig, issuer, api, run } = await setUp("ownCredentials");
    const runs = await run(30);
    const [token, ...others] = new Set(api.requests.map(tokenIn));
    expect([await issuer.isValid(token), others, issuer.given]).toEqual([true, [], ["client_credentials"]]);
    const shown =
      JSON.stringify([runs, await rig.get(URL_OF_CONNECTION), await rig.get("/v1/audit")]) +
      (await rig.database.text());
    expect([token, CLIENT.client_secret].filter((each) => shown.includes(each))).toEqual([]);
    await rig.runFor("54m");
    await run();
    expect(issuer.given).toHaveLength(1);
    await rig.runFor("2m");
    await run(30);
    expect(issuer.given).toHaveLength(2);
  });

  test("are renewed once after a 401, and not for every run if that does not help", async () => {
    let refuses = (_request, count) => count === 1;
    const { issuer, api, run } = await setUp("ownCredentials", (...given) => [refuses(...given) ? 401 : 200]);
    expect(await run()).toMatchObject([{ status: "succeeded", steps: [{ attempts: [{}] }] }]);
    expect(new Set(api.requests.map(({ headers }) => headers["idempotency-key"])).size).toBe(1);
    refuses = () => true;
    for (const _ of [1, 2, 3])
      expect(await run()).toMatchObject([{ status: "failed", error: { code: "http_status" } }]);
    expect(issuer.given).toHaveLength(3);
  });

  test("that are wrong hold the runs until they are corrected", async () => {
    const { rig, save, run, settled } = await setUp("ownCredentials");
    await save({ client_secret: "wrong" });
    const [{ id, status }] = await run();
    expect([status, await rig.get(URL_OF_CONNECTION)]).toMatchObject([
      "queued",
      { status: "failed", error: { code: "invalid_client" } },
    ]);
    await save();
    await rig.runFor("1s");
    expect(await settled([id])).toMatchObject([{ status: "succeeded" }]);
  });

  test("go in the body to a server that wants them there, follow no redirect, and pass the guard", async () => {
    const issuer = await startEndpoint(({ url, body }) => {
      if (url === "/moved") return [307, "", { location: "/token" }];
      return body.includes("client_secret=") ? [200, { access_token: "token-1" }] : [400, { error: "invalid_request" }];
    });
    const unlisted = await startEndpoint();
    const rig = await startSendingRig([issuer.host]);
    const tried = async (token_url) => {
      await rig.put(URL_OF_CONNECTION, {
        type: "http",
        base_url: issuer.url,
        auth: { type: "oauth2", token_url, ...CLIENT },
      });
      issuer.requests.length = 0;
      return (await rig.post(`${URL_OF_CONNECTION}/test`, { to: "/me" })).error?.message;
    };
    await tried(`${issuer.url}/token`);
    expect(issuer.requests.at(-1)).toMatchObject({ url: "/me", headers: { authorization: "Bearer token-1" } });
    expect([await tried(`${issuer.url}/moved`), issuer.requests.length]).toEqual([expect.stringContaining("307"), 1]);
    expect(await tried(`${unlisted.url}/token`)).toContain("not fetched over plain http");
    expect(await tried(`https://${unlisted.host}/token`)).toContain("not a public address");
    expect(unlisted.requests).toEqual([]);
  });
});

describe("the code flow", () => {
  test("holds runs until an admin connects, and keeps each rotated refresh token", async () => {
    const { rig, issuer, api, connect, run, settled } = await setUp("codeFlow");
    const [{ id, steps }] = await run();
    expect([steps[0].attempts, (await rig.get(URL_OF_CONNECTION)).status]).toEqual([[], "not_connected"]);
    expect(await connect()).toMatchObject({ status: "ready" });
    await rig.runFor("1s");
    expect(await settled([id])).toMatchObject([{ status: "succeeded" }]);
    for (const _ of [1, 2]) {
      await rig.restartAt(new Date(rig.clock.now() + 3_600_000).toISOString());
      await run(10);
    }
    expect(issuer.given).toEqual(["authorization_code", "refresh_token", "refresh_token"]);
    expect([api.requests.length, await issuer.isValid(tokenIn(api.requests.at(-1)))]).toEqual([21, true]);
  });

  test("takes a state once, in the session that asked for it, and for ten minutes", async () => {
    const { rig, admin, begin } = await setUp("codeFlow");
    const finish = async (caller, query) =>
      (await caller.request("POST", `${URL_OF_CONNECTION}/grant`, { query })).body.code;
    const query = await begin();
    expect(await finish(await addMember(rig, "admin", "other@example.com"), query)).toBe("invalid_state");
    expect(await finish(rig, query)).toBe("needs_session");
    expect([await finish(admin, query), await finish(admin, query)]).toEqual([undefined, "invalid_state"]);
    const late = await begin();
    await rig.runFor("10m");
    expect(await finish(admin, late)).toBe("invalid_state");
  });

  test("tells once of a revoked grant, and its runs go on when it is connected again", async () => {
    const { rig, issuer, connect, run, settled } = await setUp("codeFlow");
    await connect();
    await issuer.revoke();
    await rig.runFor("1h");
    const runs = [...(await run(5)), ...(await run(5))];
    await rig.runFor("1m");
    expect(await rig.totals()).toMatchObject({ queued: 10 });
    expect((await rig.get("/v1/events?type=belfry.connection.failed")).data).toMatchObject([
      { key: "billing", data: { connection: "billing", error: { code: "invalid_grant" } } },
    ]);
    await connect();
    await rig.runFor("1s");
    await settled(runs.map(({ id }) => id));
    expect(await rig.totals()).toMatchObject({ succeeded: 10 });
  });

  test("keeps new tokens through an outage of the database", async () => {
    const { rig, issuer, connect, run, settled } = await setUp("codeFlow");
    await connect();
    await rig.runFor("1h");
    const send = rig.onSend;
    const outage = new Promise((begun) => {
      rig.onSend = (attempt) =>
        rig
          .refuseWrites()
          .then(begun)
          .then(() => send(attempt));
    });
    const { id } = await rig.start();
    const endOutage = await outage;
    rig.onSend = send;
    await rig.quiet(id);
    await rig.runFor("3s");
    await endOutage();
    await rig.runFor("2s");
    await settled([id]);
    await rig.runFor("1h");
    expect([await run(), issuer.given.length]).toMatchObject([[{ status: "succeeded" }], 3]);
  });

  test("drops the secret and the tokens when a URL changes, and keeps them otherwise", async () => {
    const { issuer, connect, save } = await setUp("codeFlow");
    await connect();
    expect(await save({ client_secret: undefined })).toMatchObject({ status: "ready", has_credentials: true });
    const moved = await save({ client_secret: undefined, token_url: `http://${issuer.host}/other` });
    expect(moved).toMatchObject({ status: "not_connected", has_credentials: false });
  });
});

test("a mail server takes the token by XOAUTH2, and a refused one is renewed", async () => {
  const issuer = await startAuthorizationServer(PUBLIC_URL);
  const tokens = [];
  const mail = await startMailServer({
    authOptional: false,
    authMethods: ["XOAUTH2"],
    async onAuth({ username, accessToken }, _session, done) {
      tokens.push(accessToken);
      const isTaken = accessToken !== tokens[0] && (await issuer.isValid(accessToken));
      done(null, isTaken ? { user: username } : { data: { status: "401", schemes: "bearer" } });
    },
  });
  const rig = await startSendingRig([issuer.host, mail.host]);
  await rig.put("/v1/connections/mail", {
    type: "smtp",
    url: mail.url,
    from: "Desk <desk@example.com>",
    auth: issuer.ownCredentials,
  });
  expect(await rig.post("/v1/connections/mail/test", { to: "ada@example.com" })).toMatchObject({ sent: true });
  expect([mail.messages, issuer.given.length]).toMatchObject([[{ user: "desk@example.com" }], 2]);
});

test("an audience goes to the token endpoint, or to where the admin signs in", async () => {
  const { api, admin, save, run } = await setUp("ownCredentials", () => [200, { access_token: "token-0123456789" }]);
  const audience = "https://api.example.com/";
  await save({ token_url: `${api.url}/token`, audience });
  await run();
  expect(new URLSearchParams(api.requests[0].body).get("audience")).toBe(audience);
  await save({ authorize_url: "https://id.example.com/authorize", audience });
  const { url } = await admin.post(`${URL_OF_CONNECTION}/authorization`);
  expect(new URL(url).searchParams.get("audience")).toBe(audience);
});
