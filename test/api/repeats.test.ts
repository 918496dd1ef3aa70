import { expect, it } from "vitest";
import { HOUR } from "../../src/core/time/units.ts";
import { addKey, addMember, withKey } from "../support/people.ts";
import { startRig } from "../support/rig.ts";

const once = { "idempotency-key": "one" };
const SHOP = { name: "Shop", role: "sender" };
const names = async (rig) => (await rig.get("/v1/keys")).data.map(({ name }) => name);

it("makes one key for requests that come together, and gives a repeat its token without storing it", async () => {
  const rig = await startRig();
  const answers = await Promise.all([1, 2, 3].map(() => rig.request("POST", "/v1/keys", SHOP, once)));
  const again = await rig.request("POST", "/v1/keys", SHOP, once);
  expect(again.status).toBe(201);
  expect(answers.map(({ body }) => body)).toContainEqual(again.body);
  for (const { body } of answers) expect([again.body.key, "answer_missing"]).toContain(body.key ?? body.code);
  expect(await names(rig)).toEqual(["Shop"]);
  expect((await withKey(rig, again.body.key).get("/v1/session")).key.name).toBe("Shop");
  const [row] = await rig.sql.rows("SELECT * FROM requests");
  expect(`${JSON.stringify(row)} ${atob(row.sealed_answer)}`).not.toContain(again.body.key);
});

it("refuses other content under a key, and keeps keys apart by caller and route", async () => {
  const rig = await startRig();
  await rig.post("/v1/keys", SHOP, once);
  const other = await rig.request("POST", "/v1/keys", { ...SHOP, role: "admin" }, once);
  expect(other).toMatchObject({ status: 409, body: { code: "idempotency_key_reused" } });
  await (await addKey(rig, "admin")).post("/v1/keys", SHOP, once);
  expect(await names(rig)).toEqual(["Shop", "admin key", "Shop"]);
  expect(await rig.post("/v1/workspaces", { name: "Other" }, once)).toMatchObject({ name: "Other" });
});

it("keeps a key for a day, and not at all for a request that was refused", async () => {
  const rig = await startRig();
  expect((await rig.request("DELETE", "/v1/vars/a", undefined, once)).status).toBe(404);
  await rig.succeed("PUT", "/v1/vars/a", { value: "b" });
  await rig.succeed("DELETE", "/v1/vars/a", undefined, once);
  await rig.skipTo(new Date(rig.clock.now() + 23 * HOUR).toISOString());
  expect((await rig.request("DELETE", "/v1/vars/a", undefined, once)).status).toBe(204);
  await rig.skipTo(new Date(rig.clock.now() + HOUR).toISOString());
  expect((await rig.request("DELETE", "/v1/vars/a", undefined, once)).status).toBe(404);
  await rig.post("/v1/keys", SHOP, once);
  expect(await rig.sql.rows("SELECT * FROM requests")).toHaveLength(1);
});

it("makes no second change when the server stopped before it had stored the answer", async () => {
  const rig = await startRig();
  const ada = await addMember(rig, "admin");
  await ada.post("/v1/events", { type: "paid" }, once);
  await rig.sql.run("UPDATE requests SET sealed_answer = NULL");
  const again = await ada.request("POST", "/v1/events", { type: "paid" }, once);
  expect(again).toMatchObject({ status: 409, body: { code: "answer_missing" } });
  expect((await rig.get("/v1/events")).data).toHaveLength(1);
});

it.each([[{ type: "paid" }], [[{ type: "paid" }]]])("takes a sender's %j once, with no audit entry", async (body) => {
  const rig = await startRig();
  const shop = await addKey(rig, "sender");
  const send = (content, headers) => shop.request("POST", "/v1/events", content, headers);
  const [first, second, bystander] = await Promise.all([send(body, once), send(body, once), send({ type: "other" })]);
  const again = await send(body, once);
  expect([again.status, bystander.status]).toEqual([202, 202]);
  expect([first.body, second.body]).toContainEqual(again.body);
  expect((await send({ type: "sent" }, once)).body.code).toBe("idempotency_key_reused");
  expect((await rig.get("/v1/events")).data.map(({ type }) => type).sort()).toEqual(["other", "paid"]);
  expect((await rig.get("/v1/audit")).data.map(({ action }) => action)).not.toContain("event.sent");
  expect([await rig.sql.rows("SELECT * FROM requests"), rig.errors]).toEqual([[expect.anything()], []]);
});
