import { expect, it } from "vitest";
import { Keyring } from "../../src/store/keyring.ts";
import { isOnPostgres } from "../support/database.ts";
import { addMember, addWorkspace } from "../support/people.ts";
import { CALL, manual, SECRET_KEY as OLD_KEY, startRig } from "../support/rig.ts";

const NEW_KEY = "a-new-secret-key-for-tests-0123456789";
const REKEY = "/v1/secrets/rekey";
const API = {
  type: "http",
  base_url: "https://example.com",
  auth: { type: "oauth2", token_url: "https://example.com/token", client_id: "a", client_secret: "a client's secret" },
};
const THROUGH_API = { id: "get", type: "http", connection: "api", url: "/", retry: { attempts: 1 } };

function restartWith(rig, ...keys) {
  rig.secretKeys = keys;
  return rig.restartAt(rig.now);
}

/** How many stored values each key opens. */
async function openedBy({ store }) {
  const values = [];
  for (const column of await store.read.sealed.columns())
    values.push(...(await store.read.sealed.list(column, null, 10_000)).items);
  const count = (key) => values.filter((each) => new Keyring(key).open(each, each.sealed) !== undefined).length;
  return { old: count(OLD_KEY), new: count(NEW_KEY), all: values.length };
}

/** Stores values as a feature would that this code has never heard of. */
function addSealed({ store }, key, count, kind = "novelty") {
  return store.write(async (transaction) => {
    for (let number = 0; number < count; number++) {
      const id = { workspaceId: 1, kind, name: `n${number}` };
      const sealed = await new Keyring(key).seal(transaction, id, `value ${number}`);
      await transaction.resources.save({ ...id, plain: null, sealed, createdAt: 0, updatedAt: 0 });
    }
  });
}

it("knows every sealed column", async () => {
  const { sql, store } = await startRig();
  const columns = await sql.column(
    isOnPostgres
      ? "SELECT table_name || '.' || column_name FROM information_schema.columns WHERE table_schema = current_schema() AND column_name LIKE '%sealed%'"
      : "SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name LIKE '%sealed%'",
  );
  expect((await store.read.sealed.columns()).sort()).toEqual(columns.sort());
});

it("carries over everything, so that the old key can go at once", async () => {
  const rig = await startRig();
  rig.onSend = (attempt) => attempt.answer(200, {}, { access_token: `token-${rig.sent.length}` });
  const [active, absent] = [await addMember(rig, "admin"), await addMember(rig, "viewer")];
  const { etag } = await rig.succeed("PUT", "/v1/secrets/TOKEN", { value: "a value" });
  await (await addWorkspace(rig)).succeed("PUT", "/v1/secrets/OTHER", { value: "another value" });
  await rig.succeed("PUT", "/v1/connections/api", API);
  await rig.publish(manual([{ ...CALL, headers: { "x-token": "{{ secrets.TOKEN }}" } }, THROUGH_API]));
  // The token's request goes through a library whose work the rig cannot wait for.
  const runToItsEnd = async () => {
    const { id } = await rig.start();
    await expect.poll(async () => (await rig.run(id)).status).toBe("succeeded");
  };
  await runToItsEnd();
  const { path } = await rig.succeed("PUT", "/v1/sources/shop", { type: "paid" });
  await rig.request("POST", path, { order: 17 });
  await expect.poll(async () => (await rig.get("/v1/sources/shop/posts")).data).toHaveLength(1);
  const createKey = (name = "Shop") =>
    rig.request("POST", "/v1/keys", { name, role: "sender" }, { "idempotency-key": "1" });
  const { body: created } = await createKey();
  await addSealed(rig, OLD_KEY, 1);

  await restartWith(rig, NEW_KEY, OLD_KEY);
  await rig.succeed("PUT", "/v1/secrets/MEANWHILE", { value: "a value" });
  expect(await openedBy(rig)).toEqual({ old: 9, new: 0, all: 9 });
  expect((await active.request("GET", "/v1/runs")).headers["set-cookie"]).toBeUndefined();
  expect(await rig.post(REKEY)).toEqual({ done: true, reencrypted: 9, unreadable: 0 });
  await rig.succeed("PUT", "/v1/secrets/AFTER", { value: "a value" });
  expect(await openedBy(rig)).toEqual({ old: 0, new: 10, all: 10 });
  await active.get("/v1/runs");
  expect(await rig.post(REKEY)).toEqual({ done: true, reencrypted: 0, unreadable: 0 });

  await restartWith(rig, NEW_KEY);
  rig.sent.length = 0;
  await runToItsEnd();
  expect(rig.sent).toMatchObject([
    { input: { headers: { "x-token": "a value" } } },
    { options: { connection: { credentials: { password: "token-2" } } } },
  ]);
  const [post] = (await rig.get("/v1/sources/shop/posts")).data;
  expect(JSON.stringify(await rig.get(`/v1/sources/shop/posts/${post.id}`))).toContain("order");
  expect((await createKey()).body).toEqual(created);
  expect((await createKey("Other")).body.code).toBe("idempotency_key_reused");
  await rig.succeed("PUT", "/v1/secrets/TOKEN", { value: "edited" }, { "if-match": etag });
  expect((await active.request("GET", "/v1/runs")).status).toBe(200);
  expect((await absent.request("GET", "/v1/runs")).status).toBe(401);
  expect((await rig.get("/v1/audit")).data.filter(({ action }) => action.startsWith("secrets."))).toMatchObject([
    { action: "secrets.rekeyed", actor: { id: "server" }, details: { reencrypted: 9, unreadable: 0 } },
    { action: "secrets.rekey_started" },
  ]);
});

it("leaves a stored answer closed to whoever has only the database and the secret key", async () => {
  const rig = await startRig();
  const { key } = await rig.post("/v1/keys", { name: "Shop", role: "sender" }, { "idempotency-key": "1" });
  const [answer] = (await rig.store.read.sealed.list("requests.sealed_answer", null, 1)).items;
  const opened = new Keyring(OLD_KEY).open(answer, answer.sealed);
  expect(opened + atob(opened)).not.toContain(key);
});

it("refuses a server with one key", async () => {
  const { status, body } = await (await startRig()).request("POST", REKEY);
  expect([status, body.code]).toEqual([409, "no_old_secret_key"]);
});

it("goes on after a crash halfway, or turns back, and passes over what no key opens", async () => {
  const rig = await startRig();
  await addSealed(rig, "a key that was lost", 1, "relic");
  await addSealed(rig, OLD_KEY, 449);
  async function crashInSecondStep() {
    const { write } = rig.store;
    let writes = 0;
    rig.store.write = (work) =>
      write(async (transaction) => {
        const result = await work(transaction);
        if (++writes === 3) throw new Error("A crash.");
        return result;
      });
    await expect(rig.access.rekey.advance()).rejects.toThrow("A crash.");
    rig.store.write = write;
    expect(await openedBy(rig)).toEqual({ old: 250, new: 199, all: 450 });
  }
  await restartWith(rig, NEW_KEY, OLD_KEY);
  await crashInSecondStep();
  await restartWith(rig, OLD_KEY, NEW_KEY);
  expect(await rig.post(REKEY)).toEqual({ done: true, reencrypted: 199, unreadable: 1 });

  await restartWith(rig, NEW_KEY, OLD_KEY);
  await crashInSecondStep();
  await restartWith(rig, NEW_KEY, OLD_KEY);
  expect(await rig.post(REKEY)).toEqual({ done: true, reencrypted: 449, unreadable: 1 });
  expect(await openedBy(rig)).toEqual({ old: 0, new: 449, all: 450 });
});

it("keeps tokens that were asked for before it, and come after it", async () => {
  const rig = await startRig();
  await rig.succeed("PUT", "/v1/connections/api", API);
  await rig.publish(manual([THROUGH_API]));
  await restartWith(rig, NEW_KEY, OLD_KEY);
  rig.onSend = ({ options, answer }) => options.isTokenRequest || answer(200);
  const { id } = await rig.start();
  await rig.post(REKEY);
  rig.sent[0].answer(200, {}, { access_token: "late" });
  await expect.poll(async () => (await rig.run(id)).status).toBe("succeeded");
  expect(await openedBy(rig)).toEqual({ old: 0, new: 2, all: 2 });
});

it("is not taken for another node's renewal of a token that has ended", async () => {
  const rig = await startRig();
  rig.onSend = (attempt) => attempt.answer(200, {}, { access_token: `token-${rig.sent.length}`, expires_in: 60 });
  await rig.succeed("PUT", "/v1/connections/api", API);
  await rig.publish(manual([THROUGH_API]));
  await rig.start();
  await restartWith(rig, NEW_KEY, OLD_KEY);
  await rig.runFor("2m");
  // The rekey comes between the reading of the old token and the write that leases its renewal.
  const { write } = rig.store;
  rig.store.write = async (...given) => {
    rig.store.write = write;
    await rig.access.rekey.advance();
    return write(...given);
  };
  await rig.start();
  await expect.poll(() => rig.sent.at(-1).options.connection?.credentials.password).toBe("token-3");
  expect(await openedBy(rig)).toEqual({ old: 0, new: 2, all: 2 });
});

it("lets an admin finish connecting by OAuth across it", async () => {
  const rig = await startRig();
  rig.onSend = (attempt) => attempt.answer(200, {}, { access_token: "token" });
  await rig.succeed("PUT", "/v1/connections/api", {
    ...API,
    auth: { ...API.auth, authorize_url: "https://example.com/auth" },
  });
  const admin = await addMember(rig, "admin");
  const { url } = await admin.post("/v1/connections/api/authorization");
  await restartWith(rig, NEW_KEY, OLD_KEY);
  await rig.post(REKEY);
  const query = `code=1&state=${new URL(url).searchParams.get("state")}`;
  expect((await admin.post("/v1/connections/api/grant", { query })).status).toBe("ready");
});
