import { describe, expect, it, vi } from "vitest";
import { TooManyAttempts } from "../../src/access/attempts.ts";
import { StoreUnavailable } from "../../src/store/store.ts";
import { isOnPostgres } from "../support/database.ts";
import { addMember, PASSWORD, tokenOf, Visitor } from "../support/people.ts";
import { at, startRig } from "../support/rig.ts";

const NEW_PASSWORD = "another long one";

/** Counts failures as a wrong password does, without the time that its hash takes. */
async function fail(rig, times, address, email = null) {
  for (let count = 0; count < times; count++) await rig.access.attempts.countFailure(address, email);
}

const storedFailures = async (rig) => (await rig.sql.column("SELECT count(*) FROM failed_attempts"))[0];
const resetToken = async (rig, email) => tokenOf((await rig.post("/v1/password-resets", { email })).url);

describe("attempts", () => {
  it("at a password stop after ten failures, however many come at once, until the window ends", async () => {
    const rig = await startRig();
    const { email } = await addMember(rig, "viewer");
    const visitor = new Visitor(rig);
    const answers = await Promise.all(Array.from({ length: 14 }, () => visitor.signIn(email, "a guess")));
    expect(answers.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);
    await rig.skipTo("2027-05-03T08:05:30Z");
    expect(await visitor.signIn(email)).toMatchObject({
      headers: { "retry-after": "600" },
      body: { code: "too_many_attempts", detail: "Too many attempts have failed. Try again in 10 minutes." },
    });
    expect((await new Visitor(rig, {}, "192.0.2.7").signIn(email)).status).toBe(200);
    await rig.skipTo("2027-05-03T08:15:30Z");
    expect((await visitor.signIn(email)).status).toBe(200);
  });

  it.each([
    [undefined, 429],
    [["127.0.0.0/8"], 404],
  ])("at links count by address, with trusted proxies %j", async (trustedProxies, statusOfAnother) => {
    const visitor = new Visitor(await startRig({ trustedProxies }));
    const guess = async (from) =>
      (await visitor.request("POST", "/v1/links/inspect", { token: "guess" }, { "x-forwarded-for": from })).status;
    for (let count = 0; count < 50; count++) expect(await guess("192.0.2.1")).toBe(404);
    expect([await guess("192.0.2.1"), await guess("192.0.2.2")]).toEqual([429, statusOfAnother]);
  });

  it("count by IPv6 network and by account, and not when they succeed", async () => {
    const { attempts } = (await startRig()).access;
    const allowedOf = async (addressOf, email) => {
      let allowed = 0;
      for (let count = 0; count < 110; count++) {
        const error = await attempts.limit(addressOf(count), email, () => Promise.reject()).catch((thrown) => thrown);
        if (!(error instanceof TooManyAttempts)) allowed++;
      }
      return allowed;
    };
    for (let count = 0; count < 60; count++) await attempts.limit("2001:db8::1", "a@example.com", async () => {});
    expect(await allowedOf((count) => `2001:db8::${count}`, "a@example.com")).toBe(10);
    expect(await allowedOf((count) => `::ffff:192.0.2.${count}`, "b@example.com")).toBe(100);
  });

  it.each([
    ["192.0.2.1:50001", "192.0.2.1:50002", "192.0.2.2:50001"],
    ["[2001:db8::1]:50001", "2001:db8::1", "[2001:db8:1::1]:50001"],
  ])("count by address where a proxy adds the port, as in %s", async (first, same, other) => {
    const rig = await startRig();
    await fail(rig, 10, first, "a@example.com");
    await expect(fail(rig, 1, same, "a@example.com")).rejects.toThrow(TooManyAttempts);
    await fail(rig, 10, other, "a@example.com");
  });

  it("each count for 15 minutes, through a restart, and are then removed", async () => {
    const rig = await startRig();
    const guess = () => new Visitor(rig).signIn("nobody@example.com");
    await fail(rig, 1, "127.0.0.1", "nobody@example.com");
    await rig.skipTo(at("08:10:30"));
    await fail(rig, 9, "127.0.0.1", "nobody@example.com");
    await rig.restartAt(rig.now);
    expect((await guess()).headers["retry-after"]).toBe("300");
    await rig.skipTo(at("08:15:30"));
    expect((await guess()).status).toBe(401);
    expect((await guess()).headers["retry-after"]).toBe("600");
    expect(await storedFailures(rig)).toBe(10);
    await rig.skipTo(at("08:30:30"));
    expect(await storedFailures(rig)).toBe(0);
  });

  it.runIf(isOnPostgres)("count over all nodes", async () => {
    const first = await startRig();
    const nodes = [first, await startRig({ database: first.database })];
    const guess = (_, index) => new Visitor(nodes[index % 2]).signIn("nobody@example.com");
    const answers = await Promise.all(Array.from({ length: 14 }, guess));
    expect(answers.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);
  });

  it("past a limit write nothing", async () => {
    const rig = await startRig();
    await fail(rig, 10, "127.0.0.1", "nobody@example.com");
    const write = vi.spyOn(rig.store, "write");
    expect((await new Visitor(rig).signIn("nobody@example.com")).status).toBe(429);
    expect(write).not.toHaveBeenCalled();
  });

  it("are kept up to a number, the newest", async () => {
    const { store, sql } = await startRig();
    for (const network of ["a", "b", "c"])
      await store.write(({ access }) => access.failures.add({ network, email: null, expiresAt: 9e12 }, 2));
    expect(await sql.column("SELECT network FROM failed_attempts ORDER BY seq")).toEqual(["b", "c"]);
  });

  it("lock nobody out if they were counted while the clock was years ahead", async () => {
    const rig = await startRig({ start: "2037-01-01T00:00Z" });
    await fail(rig, 10, "127.0.0.1", "nobody@example.com");
    await rig.restartAt(at("08:00:30"));
    expect((await new Visitor(rig).signIn("nobody@example.com")).status).toBe(401);
  });

  it("are not made while they cannot be counted, and keep their result if the store fails afterwards", async () => {
    const rig = await startRig();
    let allowWrites = await rig.refuseWrites();
    const attempt = vi.fn(async () => {
      allowWrites = await rig.refuseWrites();
      return "done";
    });
    const limited = () => rig.access.attempts.limit("127.0.0.1", "a@example.com", attempt);
    await expect(limited()).rejects.toThrow(StoreUnavailable);
    expect(attempt).not.toHaveBeenCalled();
    await allowWrites();
    expect(await limited()).toBe("done");
    await allowWrites();
  });
});

describe("a new password", () => {
  it("by a reset ends that person's lockout, and nobody else's", async () => {
    const rig = await startRig();
    const { email } = await addMember(rig, "viewer");
    for (let host = 1; host <= 10; host++) await fail(rig, 10, `127.0.0.${host}`, email);
    await fail(rig, 10, "127.0.0.1", "other@example.com");
    await fail(rig, 30, "127.0.0.1");
    const [here, elsewhere] = [new Visitor(rig), new Visitor(rig, {}, "192.0.2.7")];
    for (const visitor of [here, elsewhere]) expect((await visitor.signIn(email)).status).toBe(429);

    const token = await resetToken(rig, email);
    expect((await elsewhere.signIn(email)).status).toBe(429);
    await here.post("/v1/links/inspect", { token });
    await here.post("/v1/links/reset", { token, password: NEW_PASSWORD });
    for (const visitor of [here, elsewhere]) expect((await visitor.signIn(email, NEW_PASSWORD)).status).toBe(200);
    expect((await here.signIn("other@example.com")).status).toBe(429);
  });

  it("ends that person's reset links, and no other link", async () => {
    const rig = await startRig();
    const [ada, bo] = [await addMember(rig, "admin"), await addMember(rig, "viewer")];
    const tokens = [await resetToken(rig, ada.email), await resetToken(rig, bo.email)];
    const { key } = await rig.post("/v1/workspaces", { name: "Other" });
    const invitation = { email: ada.email, role: "viewer" };
    tokens.push(tokenOf((await rig.post("/v1/invitations", invitation, { authorization: `Bearer ${key}` })).url));
    await ada.post("/v1/session/password", { current_password: PASSWORD, new_password: NEW_PASSWORD });
    const inspect = async (token) => (await new Visitor(rig).request("POST", "/v1/links/inspect", { token })).status;
    expect(await Promise.all(tokens.map(inspect))).toEqual([404, 200, 200]);
  });
});
