import { expect, test } from "vitest";
import { manual } from "../support/rig.ts";
import { startEndpoint, startSendingRig } from "../support/sending.ts";

const KEY = "a-key-0123456789";
const BEARER = { type: "bearer", token: KEY };
const get = (url, more = {}) => ({ id: "get", type: "http", connection: "billing", url, ...more });

async function setUp(auth, answer = ({ headers }) => [200, headers]) {
  const other = await startEndpoint();
  const api = await startEndpoint((request) => answer(request, other));
  const rig = await startSendingRig([api.host, other.host]);
  const request = { type: "http", base_url: `${api.url}/v2/`, auth };
  await rig.put("/v1/connections/billing", request);
  return { rig, api, other, save: (more) => rig.request("PUT", "/v1/connections/billing", { ...request, ...more }) };
}

test.each([
  [BEARER, { authorization: `Bearer ${KEY}` }],
  [{ type: "basic", username: "ada", password: KEY }, { authorization: `Basic ${btoa(`ada:${KEY}`)}` }],
  [{ type: "basic", username: KEY }, { authorization: `Basic ${btoa(`${KEY}:`)}` }],
  [{ type: "header", name: "X-API-Key", value: KEY }, { "x-api-key": KEY }],
])("%j is sent with a path after the base URL, and shown nowhere", async (auth, headers) => {
  const { rig, api } = await setUp(auth);
  const step = get("/invoices/{{ trigger.data.id }}", { query: { a: "b c" }, headers: { Host: "other.example.com" } });
  const run = await rig.runSteps([step], { id: "1/2" });
  expect(api.requests).toMatchObject([{ url: "/v2/invoices/1%2F2?a=b%20c", headers: { ...headers, host: api.host } }]);
  const shown = JSON.stringify([run, await rig.get("/v1/connections")]) + (await rig.database.text());
  expect([KEY, ...Object.values(headers)].filter((each) => shown.includes(each))).toEqual([]);
});

test("a key in the place of a user is masked in an answer, and a password that is a plain word spoils none", async () => {
  const { rig } = await setUp({ type: "basic", username: KEY, password: "example" }, () => [
    200,
    [KEY, "a@example.com"],
  ]);
  expect((await rig.runSteps([get("/")])).steps[0].output.body).toEqual(["***credential***", "a@example.com"]);
});

test("credentials stay on the origin, whatever a mapping, a redirect or a next page says", async () => {
  const { rig, api, other } = await setUp(
    { type: "header", name: "X-Key", value: KEY },
    ({ url }, { url: elsewhere }) => {
      if (url === "/v2/moved") return [302, "", { location: elsewhere }];
      return [
        200,
        [url],
        { link: url === "/v2/list" ? '</v2/list?page=2>; rel="next"' : `<${elsewhere}>; rel="next"` },
      ];
    },
  );
  expect((await rig.runSteps([get("{{ trigger.data.url }}")], { url: other.url })).error.code).toBe("invalid_url");
  await rig.runSteps([get("{{ trigger.data.url }}")], { url: `//${other.host}/` });
  expect(api.requests.map(({ url }) => url)).toEqual([`/v2//${other.host}/`]);
  const paged = await rig.runSteps([get("/list", { pages: { items: "response.body" } })]);
  await expect.poll(async () => (await rig.quiet(paged.id)).error?.code).toBe("invalid_page");
  expect(api.requests.at(-1)).toMatchObject({ url: "/v2/list?page=2", headers: { "x-key": KEY } });
  expect(other.requests).toEqual([]);
  await rig.runSteps([get("/moved")]);
  expect(other.requests.map(({ headers }) => headers["x-key"])).toEqual([undefined]);
});

test("a change keeps a stored credential only for the same origin and kind, and names a wrong field", async () => {
  const { api, other, save } = await setUp(BEARER);
  const outcome = async (more) => (await save(more)).body.problems?.map(({ path }) => path);
  expect(await outcome({ auth: { type: "bearer" }, base_url: `${api.url}/v3` })).toBeUndefined();
  expect(await outcome({ auth: { type: "bearer" }, base_url: other.url })).toEqual(["auth.token"]);
  expect(await outcome({ auth: { type: "header", name: "X-Key" } })).toEqual(["auth.value"]);
  expect(await outcome({ auth: { type: "oauth2", token_url: "nowhere", client_id: "a" } })).toEqual(["auth.token_url"]);
  expect(await outcome({ auth: undefined })).toEqual(["auth"]);
  expect(await outcome({ auth: { type: "bearer", token: "{{ secrets.TOKEN }}" } })).toEqual(["auth.token"]);
  expect((await save({ auth: null })).body).toMatchObject({ auth: null, has_credentials: false, status: "ready" });
});

test("publishing refuses a path without a connection, and a connection of another kind", async () => {
  const { rig } = await setUp(BEARER);
  const problems = async (step) => (await rig.post("/v1/check", manual([step]))).problems.map(({ path }) => path);
  expect(await problems(get("/a", { connection: undefined }))).toEqual(["steps[0].url"]);
  expect(await problems({ id: "a", type: "sms", connection: "billing", to: "+14155550123", text: "Hi" })).toEqual([
    "steps[0].connection",
  ]);
});
