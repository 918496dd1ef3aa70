import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, it } from "vitest";
import { API_KEY, at, CALL, manual, pause, scheduled, startRig } from "../support/rig.ts";

it("describes its routes in an OpenAPI document", async () => {
  const rig = await startRig();
  const { openapi, paths } = await rig.get("/openapi.json");
  expect(openapi).toBe("3.1.0");
  expect(
    paths["/v1/automations/{name}/runs"].post.requestBody.content["application/json"].schema.properties,
  ).toHaveProperty("scheduled_at");
  expect(Object.keys(paths["/v1/hooks/{token}"].post.requestBody.content)).toEqual([
    "application/json",
    "application/x-www-form-urlencoded",
    "multipart/form-data",
  ]);
  expect(paths["/v1/automations/{name}"].put.parameters.map(({ name }) => name)).toContain("if-none-match");
});

it("marks a body as required unless it may be left out", async () => {
  const rig = await startRig();
  const operations = Object.values((await rig.get("/openapi.json")).paths).flatMap(Object.values);
  const isRequired = Object.fromEntries(operations.map((each) => [each.operationId, each.requestBody?.required]));
  expect(isRequired).toMatchObject({ startRun: false, wakeRun: false, replayEvent: false });
  expect(isRequired).toMatchObject({ publishAll: true, sendEvents: true, next: true, setSecret: true });
});

it("tells a client that sends all of too large a body before it reads", async () => {
  const rig = await startRig();
  const { port } = new URL(await rig.app.listen({ port: 0, host: "127.0.0.1" }));
  const socket = connect(Number(port), "127.0.0.1").pause();
  const body = Buffer.alloc(32 * 1024 * 1024, " ");
  const headers = `Host: 127.0.0.1\r\nAuthorization: Bearer ${API_KEY}\r\nContent-Length: ${body.length}`;
  socket.write(`POST /v1/automations/job/runs HTTP/1.1\r\n${headers}\r\n\r\n`);
  await once(socket.end(body), "finish");
  expect(await text(socket)).toMatch(/^HTTP\/1.1 413 .*larger than the limit of 1 MiB/s);
});

it("blames the start of a period that has no end and lies ahead", async () => {
  const rig = await startRig();
  await rig.publish(manual([CALL]));
  const { body } = await rig.request("GET", `/v1/automations/job/metrics?from=${at("10:00")}`);
  expect(body.problems).toMatchObject([{ path: "from", message: expect.stringContaining("future") }]);
});

it("answers an unknown or malformed address with problem details", async () => {
  const rig = await startRig();
  expect((await rig.request("GET", "/v1/nothing")).body).toMatchObject({ status: 404, code: "route_not_found" });
  expect((await rig.request("GET", "/v1/runs/run_1")).body).toMatchObject({ status: 404, code: "run_not_found" });
  expect((await rig.request("GET", "/v1/runs/abc123")).body.detail).toContain("Give the whole id");
  expect((await rig.request("GET", "/v1/runs/%zz")).body).toMatchObject({ status: 400, code: "bad_request" });
});

it("checks, previews and forecasts without sending, storing or counting", async () => {
  const rig = await startRig();
  const automation = scheduled({ repeat: "hour" }, [pause("90m"), CALL]);
  expect(await rig.post("/v1/check", { automation })).toEqual({ problems: [] });
  expect((await rig.post("/v1/check", manual([pause("1M")]))).problems).toMatchObject([{ code: "invalid_duration" }]);
  expect((await rig.post("/v1/next", { automation, count: 1 })).occurrences).toMatchObject([{ at: at("09:00") }]);
  expect(await rig.post("/v1/preview", { automation })).toMatchObject({
    status: "succeeded",
    finished_at: at("10:30"),
  });
  const { ticks } = await rig.post("/v1/forecast", { automation, from: at("08:30"), to: at("11:30") });
  expect(ticks.map(({ outcome }) => outcome)).toEqual(["started", "overlap", "started"]);
  expect((await rig.request("POST", "/v1/next", { cron: "61 * * * *", timezone: "UTC" })).body).toMatchObject({
    status: 422,
    problems: [{ code: "invalid_cron" }],
  });
  expect([rig.sent, await rig.runs(), (await rig.get("/v1/automations")).data]).toEqual([[], [], []]);
});

it("warns of a variable that the workspace lacks, and forecasts with those that it has", async () => {
  const rig = await startRig();
  const automation = scheduled({ repeat: "hour" }, [pause("{{ vars.pause }}")]);
  const period = { automation, from: at("08:30"), to: at("11:30") };
  const codes = async (path, body) => (await rig.post(path, body)).problems.map(({ code }) => code);
  expect(await codes("/v1/check", { automation })).toEqual(["unknown_variable"]);
  expect(await codes("/v1/forecast", period)).toEqual(["run_time_unknown"]);
  await rig.request("PUT", "/v1/vars/pause", { value: "90m" });
  expect(await codes("/v1/check", { automation })).toEqual([]);
  expect(await rig.post("/v1/forecast", period)).toMatchObject({ run_time: "1h30m", problems: [] });
});

it("reports to Prometheus", async () => {
  const rig = await startRig();
  await rig.publish(scheduled({ repeat: "minute" }, [pause("1s"), CALL]));
  await rig.runTo(at("08:02"));
  const lines = (await rig.get("/metrics")).split("\n");
  expect(lines).toEqual(
    expect.arrayContaining([
      'belfry_runs{automation="job",status="waiting"} 1',
      'belfry_runs_started_total{trigger="schedule"} 2',
      'belfry_runs_ended_total{status="succeeded"} 1',
      'belfry_ticks_total{outcome="started"} 2',
      'belfry_action_attempts_total{outcome="succeeded"} 1',
      "belfry_wake_lateness_seconds_count 1",
      "belfry_backlog_seconds 0",
    ]),
  );
});
