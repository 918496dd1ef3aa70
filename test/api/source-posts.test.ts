import { expect, it } from "vitest";
import { LIMITS } from "../../src/core/limits.ts";
import { startRig } from "../support/rig.ts";
import { addSource, timedSignature } from "../support/sources.ts";

const setUp = async (definition, secret?) => addSource(await startRig(), definition, secret);
const STRIPE = { provider: "stripe", secret: "HOOK" };
const PAID = '{"id":"evt_1","type":"invoice.paid","data":{"object":{"id":"in_1"}}}';

it("keeps what became of each post, a too large one too", async () => {
  const { rig, post, posts, take } = await setUp({ type: "a", id: "{{ body.n }}", where: "body.n > 0" });
  for (const body of [{ n: 1 }, { n: 0 }, "{"]) await post(body);
  expect((await post(" ".repeat(LIMITS.postBytes + 1))).status).toBe(413);
  const kept = await posts();
  expect(kept).toMatchObject([
    { outcome: "refused", reason: { code: "too_large" }, bytes: null, can_be_taken: false },
    { outcome: "refused", reason: { code: "invalid_json" }, bytes: 1 },
    { outcome: "filtered", reason: null, can_be_taken: true },
    { outcome: "taken", event_ids: ["in:1"], can_be_taken: false },
  ]);
  const bodies = await Promise.all(kept.map(async ({ id }) => (await rig.get(`/v1/sources/in/posts/${id}`)).body));
  expect(bodies).toEqual([null, null, { n: 0 }, { n: 1 }]);
  expect((await rig.get("/v1/sources/in")).last_refusal.code).toBe("too_large");
  expect((await take(kept[0].id)).body.code).toBe("cannot_take_post");
  expect(await take(kept[2].id)).toMatchObject({ status: 200, body: { outcome: "filtered" } });
});

it("tells a repeat from a post that made events", async () => {
  const { post, posts } = await setUp({ type: "a", each: "{{ body }}", id: "{{ item }}" });
  for (const body of ["[1,2]", "[1,2]", "[2,3]"]) await post(body);
  await expect.poll(posts).toMatchObject([
    { outcome: "taken", event_count: 1, event_ids: ["in:3"] },
    { outcome: "repeated", event_count: 2, can_be_taken: false },
    { outcome: "taken", event_count: 2 },
  ]);
});

it("refuses another method with 405, whatever its body, and keeps that", async () => {
  const { rig, send, posts } = await setUp({ type: "a" });
  expect(await send("PUT", "?a=1", "not=json")).toMatchObject({ status: 405, headers: { allow: "GET, HEAD, POST" } });
  expect(await posts()).toMatchObject([{ method: "PUT", reason: { code: "method_not_allowed" }, can_be_taken: false }]);
  expect((await rig.request("DELETE", "/v1/publish")).body.detail).toBe("This address takes POST, not DELETE.");
});

it("takes a post again after a correction, if its signature held when it came", async () => {
  const { rig, post, posts, take, events, setSecret } = await setUp(STRIPE, "whsec_wrong");
  for (const age of [0, 400_000])
    await post(PAID, { "stripe-signature": timedSignature("whsec_right", PAID, rig.clock.now() - age) });
  const [stale, timely] = await posts();
  expect(await take(timely.id)).toMatchObject({ status: 409, body: { code: "still_refused" } });
  await rig.skipTo("2027-05-04T08:00Z");
  await setSecret("whsec_right");
  expect((await take(stale.id)).body.detail).toContain("5 minutes");
  expect((await take(timely.id)).body).toMatchObject({ outcome: "taken", event_ids: ["in:evt_1"] });
  expect((await take(timely.id)).body.code).toBe("cannot_take_post");
  expect(await events()).toMatchObject([{ type: "stripe.invoice.paid" }]);
});

it("refuses an id or a key without braces, and takes no post again whose id was not kept", async () => {
  const { rig, post, posts, take, save } = await setUp({ type: "{{ body.kind }}" });
  for (const name of ["id", "key"]) {
    const { body } = await rig.request("PUT", "/v1/sources/in", { type: "a", [name]: "body.id" });
    expect(body.problems).toMatchObject([{ path: name }]);
  }
  await post(
    { link: "https://example.com/?access_token=t0123456789", response_url: "https://example.com/r" },
    { "x-delivery-key": "1" },
  );
  await save({ type: "a", id: "{{ headers['x-delivery-key'] }}" });
  const [{ id }] = await posts();
  expect((await take(id)).body.detail).toContain("was not kept");
  expect((await rig.get(`/v1/sources/in/posts/${id}`)).body).toEqual({
    link: "https://example.com/?access_token=***",
    response_url: "***",
  });
});

it("makes one event of a post that two admins take at once", async () => {
  const { post, posts, take, events, save } = await setUp({ type: "{{ body.kind }}" });
  await post({});
  await save({ type: "a" });
  const [{ id }] = await posts();
  await Promise.all([take(id), take(id)]);
  expect(await events()).toHaveLength(1);
});

it("holds no credentials, and still checks a token again", async () => {
  const definition = { type: "a", signature: { scheme: "token", secret: "HOOK", header: "X-Shop" } };
  const { rig, path, post, posts, take, setSecret } = await setUp(definition);
  const headers = {
    "x-shop": "private-1",
    authorization: "Bearer private-2",
    cookie: "a=private-3",
    "x-api-key": "private-4",
    "x-original-uri": path,
  };
  await post(
    { n: 1, user: { password: "private-5" }, payload: '{"token":"private-6"}' },
    headers,
    "?access_token=private-7&page=2",
  );
  const [{ id }] = await posts();
  const url = `/v1/sources/in/posts/${id}`;
  const shown = await rig.get(url);
  const preview = await rig.post(`${url}/preview`, { type: "a", data: ["{{ body }}", "{{ headers }}", "{{ query }}"] });
  const { body: _encrypted, ...stored } = (await rig.engine.posts.open(1, "in", id)).arrival;
  const everything = JSON.stringify([shown, preview, stored, await rig.sql.rows("SELECT * FROM source_posts")]);
  expect(everything).not.toMatch(/private-/);
  expect(everything).not.toContain(path);
  expect(shown).toMatchObject({ body: { n: 1 }, query: { page: "2" } });
  expect((await take(id)).status).toBe(409);
  await setSecret("private-1");
  expect((await take(id)).body.outcome).toBe("taken");
});

it("previews a definition on a post, whatever its signature, and stores nothing", async () => {
  const { rig, post, posts, events } = await setUp(STRIPE);
  await post(PAID);
  const [{ id }] = await posts();
  const preview = (definition) => rig.post(`/v1/sources/in/posts/${id}/preview`, definition);
  expect(await preview(STRIPE)).toMatchObject({
    outcome: "refused",
    reason: { code: "invalid_signature" },
    events: [{ key: "in_1" }],
  });
  expect(await preview({ type: "{{ body.type }}" })).toMatchObject({
    outcome: "taken",
    events: [{ type: "invoice.paid" }],
  });
  expect((await preview({ type: "{{ body.a }}", key: "{{ body.b }}" })).problems).toMatchObject([
    { path: "type" },
    { path: "key" },
  ]);
  expect([await events(), await posts()]).toMatchObject([[], [{ outcome: "refused" }]]);
});

it("bounds what strangers leave, in number and size, and keeps the taken posts", async () => {
  const { rig, secret, post, posts } = await setUp({ type: "a", signature: { scheme: "token", secret: "HOOK" } });
  await post({}, { authorization: secret });
  for (const _wave of [1, 2]) await Promise.all(Array.from({ length: 25 }, () => post({})));
  expect(await posts()).toHaveLength(LIMITS.postsKept + 1);
  for (const _time of [1, 2, 3]) await post(" ".repeat(LIMITS.postBytes));
  expect(await posts()).toMatchObject([{ bytes: LIMITS.postBytes }, { outcome: "taken" }]);
  await rig.succeed("DELETE", "/v1/sources/in");
  expect(await rig.sql.rows("SELECT id FROM source_posts")).toEqual([]);
});

it("prunes posts after three days", async () => {
  const { rig, post, posts } = await setUp({ type: "a" });
  await post({});
  const countAt = async (instant) => {
    await rig.skipTo(instant);
    await rig.runFor("61s");
    return (await posts()).length;
  };
  expect([await countAt("2027-05-06T07:00Z"), await countAt("2027-05-06T09:00Z")]).toEqual([1, 0]);
});
