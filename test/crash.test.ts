// Real processes, the real clock and real signals.
import { expect, it, onTestFinished } from "vitest";
import { serve } from "./support/cli.ts";
import { scratchFolder } from "./support/folder.ts";
import { startReceiver } from "./support/receiver.ts";

const PATIENCE = { timeout: 30_000, interval: 25 };

async function setUp(steps) {
  const receiver = await startReceiver();
  const dataDir = scratchFolder();
  const site = {
    receiver,
    server: undefined,
    async boot() {
      site.server = await serve(["--data-dir", dataDir, "--allow-host", receiver.host]);
    },
    async call(path, body) {
      const { url, key } = site.server;
      const init = { method: body ? "POST" : "GET", body: body && JSON.stringify(body) };
      const response = await fetch(url + path, { ...init, headers: { authorization: `Bearer ${key}` } });
      expect(response.ok).toBe(true);
      return response.json();
    },
    start: (data = {}) => site.call("/v1/automations/job/runs", { data }),
    totals: async () => (await site.call("/v1/automations/job/metrics")).totals,
  };
  await site.boot();
  onTestFinished(() => site.server.stop("SIGKILL"));
  const post = (id) => ({
    id,
    type: "http",
    url: `${receiver.url}/${id}`,
    json: { run: "{{ run.id }}", at: "{{ now }}" },
  });
  await site.call("/v1/publish", { automations: [{ name: "job", trigger: { type: "manual" }, steps: steps(post) }] });
  return site;
}

it("kill -9 during a delay moves no wake time and repeats no step", async () => {
  const site = await setUp((post) => [
    post("before"),
    { id: "pause", type: "delay", for: "{{ trigger.data.wait }}" },
    post("after"),
  ]);
  const ids = [];
  for (const wait of ["3w", "4s"]) ids.push((await site.start({ wait })).id);
  const read = () => Promise.all(ids.map((id) => site.call(`/v1/runs/${id}`)));
  await expect.poll(async () => (await read()).map(({ steps }) => steps.length > 1), PATIENCE).toEqual([true, true]);
  const [long, short] = await read();

  await site.server.stop("SIGKILL");
  await site.boot();
  await expect.poll(site.totals, PATIENCE).toMatchObject({ succeeded: 1, waiting: 1 });
  const [longAfter, shortAfter] = await read();
  expect(longAfter).toEqual(long);
  expect(shortAfter.steps[1].wake_at).toBe(short.steps[1].wake_at);
  const { requests } = site.receiver;
  expect(requests.map(({ path }) => path)).toEqual(["/before", "/before", "/after"]);
  expect(requests[2].at).toBeGreaterThanOrEqual(Date.parse(short.steps[1].wake_at));
});

it("kill -9 during an action sends it again as it was, and shows the interrupted attempt", async () => {
  const site = await setUp((post) => [
    post("first"),
    { id: "pause", type: "delay", for: "1d" },
    { ...post("second"), retry: { attempts: 1 } },
  ]);
  const { receiver } = site;
  const { id } = await site.start();
  await expect.poll(site.totals, PATIENCE).toMatchObject({ waiting: 1 });
  receiver.isHanging = true;
  await site.call(`/v1/runs/${id}/wake`, {});
  await expect.poll(() => receiver.requests.length, PATIENCE).toBe(2);

  await site.server.stop("SIGKILL");
  receiver.isHanging = false;
  await site.boot();
  await expect.poll(site.totals, PATIENCE).toMatchObject({ succeeded: 1 });
  const [first, ...again] = receiver.requests.map(({ path, headers, body }) => ({
    path,
    key: headers["idempotency-key"],
    body,
  }));
  expect(again).toEqual([{ path: "/second", key: `${id}:second`, body: expect.stringContaining(id) }, again[0]]);
  expect(first.key).toBe(`${id}:first`);
  expect((await site.call(`/v1/runs/${id}`)).steps[2].attempts.map(({ status }) => status)).toEqual([
    "interrupted",
    "succeeded",
  ]);
});

it("kill -9 under load loses no acknowledged run", async () => {
  const site = await setUp((post) => [{ id: "pause", type: "delay", for: "20ms" }, post("only")]);
  const acknowledged = [];
  for (const killAt of [150, 400, 700]) {
    const submit = async () => {
      for (;;) {
        const run = await site.start().catch((error) => void expect(error).toBeInstanceOf(TypeError));
        if (run === undefined) return;
        if (acknowledged.push(run) >= killAt) void site.server.stop("SIGKILL");
      }
    };
    await Promise.all(Array.from({ length: 16 }, submit));
    await site.server.stop("SIGKILL");
    await site.boot();
  }
  await expect.poll(site.totals, PATIENCE).toMatchObject({ queued: 0, running: 0, waiting: 0 });
  expect(acknowledged.length).toBeGreaterThanOrEqual(700);
  for (const { id, wake_at } of acknowledged) {
    const { status, steps } = await site.call(`/v1/runs/${id}`);
    const bodies = site.receiver.requests
      .filter(({ headers }) => headers["idempotency-key"] === `${id}:only`)
      .map(({ body }) => body);
    expect([status, steps[0].wake_at, new Set(bodies).size]).toEqual(["succeeded", wake_at, 1]);
    expect(bodies.length).toBeLessThanOrEqual(steps[1].attempts.length);
  }
});

it("SIGTERM lets an action in flight finish", async () => {
  const site = await setUp((post) => [post("only")]);
  const { receiver } = site;
  receiver.isHanging = true;
  const { id } = await site.start();
  await expect.poll(() => receiver.requests.length, PATIENCE).toBe(1);
  const stopped = site.server.stop("SIGTERM");
  await expect
    .poll(
      () =>
        fetch(`${site.server.url}/healthz`).then(
          () => "listening",
          () => "closed",
        ),
      PATIENCE,
    )
    .toBe("closed");
  receiver.requests[0].response.end();
  expect((await stopped).status).toBe(0);

  await site.boot();
  expect(await site.call(`/v1/runs/${id}`)).toMatchObject({
    status: "succeeded",
    steps: [{ attempts: [{ status: "succeeded" }] }],
  });
  expect(receiver.requests).toHaveLength(1);
});
