import { expect, it } from "vitest";
import { addKey, addMember, addWorkspace, PASSWORD, tokenOf, Visitor } from "../support/people.ts";
import { manual, startRig } from "../support/rig.ts";

const SMTP = { type: "smtp", url: "smtp://example.com", from: "shop@example.com" };

it.each([
  ["secrets", { value: "a value" }, { value: "another" }],
  ["vars", { value: "a value" }, { value: "another" }],
  ["connections", SMTP, { ...SMTP, username: "shop", password: "a password" }],
  ["sources", { type: "paid", key: "a" }, { type: "sent" }],
])("neither brings back nor replaces %s unasked", async (kind, body, edited) => {
  const rig = await startRig();
  const put = async (header) => (await rig.request("PUT", `/v1/${kind}/a`, body, { [header]: "*" })).status;
  expect(await put("if-match")).toBe(412);
  expect((await rig.get(`/v1/${kind}`)).data).toEqual([]);
  expect([await put("if-none-match"), await put("if-none-match"), await put("if-match")]).toEqual([200, 412, 200]);

  const listedTag = async () => (await rig.get(`/v1/${kind}`)).data[0].etag;
  const read = { "if-match": await listedTag() };
  const { etag } = await rig.succeed("PUT", `/v1/${kind}/a`, edited, read);
  const late = await rig.request("PUT", `/v1/${kind}/a`, body, read);
  expect([late.status, late.body.detail]).toEqual([412, expect.stringContaining("has changed since you read it")]);
  expect(await listedTag()).toBe(etag);
});

it("warns of a secret that cannot sign, wherever it comes to be used for that", async () => {
  const rig = await startRig();
  const warning = expect.stringContaining('is not "whsec_" and a key in base64');
  const set = async (name, value) => (await rig.succeed("PUT", `/v1/secrets/${name}`, { value })).warning;
  const source = async (signature) =>
    (await rig.succeed("PUT", "/v1/sources/shop", { type: "paid", signature: { secret: "IN", ...signature } })).warning;
  expect([await set("IN", "hunter22"), await set("OUT", "hunter22")]).toEqual([null, null]);
  expect(await source({ scheme: "hmac_sha256", header: "X-Signature" })).toBeNull();
  expect(await source({ scheme: "standard_webhooks" })).toEqual(warning);
  const automation = manual([{ id: "call", type: "http", url: "https://example.com", sign: "OUT" }]);
  const problems = [{ severity: "warning", path: "steps[0].sign", message: warning }];
  expect(await rig.post("/v1/check", { automation })).toMatchObject({ problems });
  expect(await rig.publish(automation)).toMatchObject({ problems });
  expect([await set("IN", "other"), await set("OUT", "other")]).toEqual([warning, warning]);
  expect(await set("IN", "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw")).toBeNull();
  expect((await rig.get("/v1/sources")).data[0].warning).toBeNull();
});

it("logs each invitation that ends with its maker's role", async () => {
  const rig = await startRig();
  const [, demoted, removed] = [
    await addMember(rig, "admin"),
    await addMember(rig, "admin", "bo@example.com"),
    await addMember(rig, "admin", "cy@example.com"),
  ];
  const key = await addKey(rig, "admin");
  for (const [index, maker] of [demoted, removed, key].entries())
    await maker.post("/v1/invitations", { email: `guest${index}@example.com`, role: "viewer" });
  await rig.succeed("PATCH", `/v1/members/${demoted.id}`, { role: "editor" });
  await rig.succeed("DELETE", `/v1/members/${removed.id}`);
  await rig.succeed("DELETE", `/v1/keys/${key.id}`);
  const ended = (await rig.get("/v1/audit")).data.filter(({ action }) => action === "invitation.revoked").reverse();
  expect(ended.map(({ target, details }) => `${target}: ${details.reason}`)).toEqual([
    "guest0@example.com: bo@example.com is no longer an admin",
    "guest1@example.com: cy@example.com is no longer an admin",
    "guest2@example.com: admin key is no longer an admin",
  ]);
});

it("asks an invited account for its own password, and only a new one to choose one", async () => {
  const rig = await startRig();
  const { email } = await addMember(rig, "viewer");
  const other = await addWorkspace(rig);
  const accept = async (email, password) => {
    const token = tokenOf((await other.post("/v1/invitations", { email, role: "viewer" })).url);
    const { body } = await new Visitor(rig).request("POST", "/v1/links/invite", { token, name: "Bo", password });
    return body.detail ?? body.workspace.name;
  };
  expect(await accept(email, "short")).toContain("has an account already. Enter its password.");
  expect(await accept("new@example.com", "short")).toBe("password: Choose a password of 10 to 128 characters.");
  expect(await accept(email, PASSWORD)).toBe("Other");
});
