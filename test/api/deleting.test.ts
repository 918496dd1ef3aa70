import { describe, expect, it } from "vitest";
import { isOnPostgres } from "../support/database.ts";
import { addMember, addWorkspace } from "../support/people.ts";
import { CALL, onEvent, pause, startRig } from "../support/rig.ts";
import { allRows, placesOf, startMailRig } from "../support/subjects.ts";
import { leaveTraces, NAME, setUp } from "./traces.ts";

describe("deleting", () => {
  it("takes a finished run, and leaves its event and the totals", async () => {
    const rig = await startRig();
    await rig.publish(onEvent({ event: "booked" }, [CALL, pause("1h")]));
    rig.onSend = () => {};
    await rig.send({ type: "booked" });
    const [{ id }] = await rig.runs();
    const remove = async () => (await rig.request("DELETE", `/v1/runs/${id}`)).body.detail;
    expect(await remove()).toBe("The run is still active. Cancel it first.");
    await rig.post(`/v1/runs/${id}/cancel`);
    expect(await remove()).toMatch(/its last attempt/);
    rig.sent[0].answer(200, {}, NAME.repeat(2000));
    expect(await placesOf(rig, NAME)).not.toEqual([]);
    expect(await remove()).toBeUndefined();
    expect(await placesOf(rig, NAME)).toEqual([]);
    expect(await remove()).toMatch(/^There is no run/);
    expect([(await rig.totals()).cancelled, (await rig.get("/v1/events")).data.length]).toEqual([1, 1]);
  });

  it("takes an event with its post, and a repeat of it does nothing", async () => {
    const rig = await startRig();
    const { path } = await rig.succeed("PUT", "/v1/sources/shop", { type: "noted", id: "{{ body.id }}" });
    const { id } = await rig.post(path, { id: NAME });
    await rig.succeed("DELETE", `/v1/events/${id}`);
    expect((await rig.post(path, { id: NAME })).duplicate).toBe(true);
    expect(await placesOf(rig, NAME)).toEqual([]);
  });

  it("takes a workspace from every table, also across a restart, and nothing of another", async () => {
    const rig = await startMailRig();
    await setUp(rig);
    await leaveTraces(rig, rig, "bertram");
    const other = await addWorkspace(rig, `Shop of ${NAME}`);
    const member = await addMember(rig, "admin", "both@example.com", other);
    await setUp(other);
    await leaveTraces(rig, member, NAME);
    const remove = (caller, name) => caller.request("DELETE", `/v1/workspace?name=${encodeURIComponent(name)}`);
    expect((await remove(rig, "Main")).body.code).toBe("first_workspace");
    expect((await remove(other, "shop")).body.problems).toMatchObject([{ path: "name", code: "wrong_name" }]);
    const isOthers = (row) => JSON.stringify(row).match(new RegExp(`"workspace_id":${other.workspaceId}\\b|${NAME}`));
    const ownRows = async () =>
      Object.values(await allRows(rig))
        .flat()
        .filter((row) => row.workspace_id === 1)
        .map((row) => JSON.stringify(row))
        .sort();
    const [own, bertram] = [await ownRows(), await rig.get("/v1/subjects/customer-bertram")];
    const { path } = await other.get("/v1/sources/shop");

    await rig.engine.stop();
    expect((await remove(other, `Shop of ${NAME}`)).status).toBe(204);
    expect((await other.request("GET", "/v1/runs")).status).toBe(401);
    expect((await member.request("GET", "/v1/runs")).status).toBe(403);
    expect((await rig.request("POST", path, {})).status).toBe(404);
    expect(await placesOf(rig, NAME)).toContain("runs.trigger");
    await rig.restartAt(rig.now);
    await expect.poll(async () => [rig.errors, await placesOf(rig, NAME)], { timeout: 20_000 }).toEqual([[], []]);
    const tables = await allRows(rig);
    expect(Object.values(tables).flat().filter(isOthers)).toEqual([]);
    const runIds = new Set(tables.runs.map(({ id }) => id));
    expect(
      Object.values(tables)
        .flat()
        .filter(({ run_id }) => run_id && !runIds.has(run_id)),
    ).toEqual([]);
    expect([await ownRows(), await rig.get("/v1/subjects/customer-bertram")]).toEqual([own, bertram]);
    expect(rig.errors).toEqual([]);
  });

  it("finds every table that holds a workspace's rows", async () => {
    const rig = await startRig();
    const found = await rig.store.read.workspaceRows.tables();
    const others = Object.keys(await allRows(rig)).filter((table) => !found.some(({ name }) => name === table));
    const ofTheServer = [
      "failed_attempts",
      "health_probe",
      "identities",
      "people",
      "service_state",
      "sessions",
      "workspaces",
    ];
    // The call worker removes notices, and a hold is ended with the workspace's connections.
    const removedOtherwise = ["call_notices", "connection_holds"];
    const own = isOnPostgres ? ["belfry_format"] : ["sqlite_sequence"];
    expect(others.filter((table) => ![...ofTheServer, ...removedOtherwise, ...own].includes(table))).toEqual([]);
    expect(found.filter(({ key }) => key.length === 0)).toEqual([]);
  });
});
