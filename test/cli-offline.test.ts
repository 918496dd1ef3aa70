import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { belfry, launch } from "./support/cli.ts";

const REPORT = `name: report
trigger:
  type: schedule
  repeat: day
  at: "09:00"
  timezone: Europe/Berlin
  missed: latest
steps:
  - id: wait
    type: delay
    for: 1h30m
  - id: call
    type: http
    url: "{{ vars.base }}/hook"
    json: { name: "{{ trigger.data.name }}" }
  - id: say
    type: log
    message: "{{ steps.call.body.note }}"
`;
const FILES = {
  "report.yaml": REPORT,
  "wrong.yaml": `${REPORT.replace("1h30m", "1M")}count: 3\n`,
  "pattern.yaml": REPORT.replace("steps.call.body.note", "'done'.matches('^d.+e') ? 'it fits' : 'it does not'"),
  "wrong-pattern.yaml": REPORT.replace("steps.call.body.note", "'done'.matches('(d')"),
  "unquoted.yaml": "trigger:\n  cron: */5 * * * *\n",
  "latin1.yaml": Buffer.from("title: Café\n", "latin1"),
  "large.yaml": "[".repeat(1024 * 1024 + 1),
  "results.yaml": 'call:\n  status: 201\n  body: { note: "\\e[2J\\u009bdone" }\n',
  "wrong-results.yaml": "call:\n  status: fine\n",
};
const PERIOD = ["--from", "2027-03-27T00:00Z", "--to", "2027-03-30T00:00Z"];
const MANY = ["next", "--cron", "* * * * *", "--timezone", "UTC", "--count", "10000"];

const cwd = mkdtempSync(join(tmpdir(), "belfry-"));
for (const [name, content] of Object.entries(FILES)) writeFileSync(join(cwd, name), content);
afterAll(() => rmSync(cwd, { recursive: true }));

const run = (...args) => belfry(args, { cwd });

async function runJson(...args) {
  const { status, stdout } = await run(...args, "--json");
  return { status, ...JSON.parse(stdout) };
}

test("--version names the zone data", async () => {
  expect((await run("--version")).stdout).toMatch(/^belfry \d+\.\d+\.\d+ \(time zone data 20\d\d[a-z]\)\n$/);
});

test("check passes a sound file", async () => {
  expect(await run("check", "report.yaml")).toEqual({ status: 0, stdout: "No problems in report.yaml.\n", stderr: "" });
});

test("check shows the place, the line and the fix", async () => {
  const { status, stdout } = await run("check", "unquoted.yaml");
  expect(status).toBe(1);
  expect(stdout.split("\n").slice(0, 3)).toEqual([
    'unquoted.yaml:2:9: error: YAML reads a leading * as a reference. Put the value in quotes: "*/5 * * * *" [invalid_syntax]',
    "    2 |   cron: */5 * * * *",
    "      |         ^",
  ]);
});

test("check names every file that it cannot read", async () => {
  expect(await runJson("check", "missing.yaml", "latin1.yaml", "large.yaml", "report.yaml")).toMatchObject({
    status: 1,
    problems: [
      { file: "missing.yaml", code: "unreadable_file" },
      { file: "latin1.yaml", code: "invalid_encoding", message: expect.stringContaining("save it as UTF-8") },
      { file: "large.yaml", code: "too_large" },
    ],
  });
});

test("a refused file gives the same problems from all four commands", async () => {
  const [checked, ...others] = await Promise.all(
    [["check"], ["next"], ["preview"], ["forecast", ...PERIOD]].map((args) => runJson(...args, "wrong.yaml")),
  );
  expect(checked).toMatchObject({
    status: 1,
    problems: [
      { severity: "error", code: "invalid_field", path: "count", file: "wrong.yaml", line: 19, column: 1 },
      { severity: "error", code: "invalid_duration", path: "steps[0].for", file: "wrong.yaml", line: 11, column: 10 },
    ],
  });
  expect(others).toEqual([checked, checked, checked]);
});

test("next words the schedule, in local time", async () => {
  expect((await run("next", "report.yaml", "--after", "2027-03-27T00:00Z", "--count", "2")).stdout).toBe(
    `Every day at 09:00 (Europe/Berlin)

Sat 2027-03-27 09:00 CET   2027-03-27T08:00:00.000Z
Sun 2027-03-28 09:00 CEST  2027-03-28T07:00:00.000Z
`,
  );
});

test("preview is a timeline, with no control character from the data", async () => {
  const inputs = ["--data", "-", "--results", "results.yaml", "--var", "base=https://example.com"];
  const args = ["preview", "report.yaml", "--at", "2027-03-28T00:00Z", ...inputs];
  expect((await belfry(args, { cwd, input: "name: Zoë" })).stdout).toBe(
    `Preview of report. Nothing is sent or stored.

Sun 2027-03-28 01:00:00 CET   (start)  on schedule
                                         {"name":"Zoë"}
                              wait     waits 1 hour 30 minutes, until Sun 2027-03-28 03:30:00 CEST
Sun 2027-03-28 03:30:00 CEST  wait     continues after 1 hour 30 minutes
                              call     would send POST https://example.com/hook
                                         content-type: application/json
                                         idempotency-key: run_preview:call
                                         {"name":"Zoë"}
                              call     supposing the answer 201
                                         {"note":"\\u001b[2J\\u009bdone"}
                              say      logs: \\u001b[2J\\u009bdone
                              (end)    succeeded after 1 hour 30 minutes
`,
  );
});

test("preview tells what a paged step is supposed to find", async () => {
  const files = ["nightly-dunning", "dun-customer"].map((name) => `${import.meta.dirname}/../examples/${name}.yaml`);
  expect((await run("preview", ...files)).stdout).toContain("supposing that it finds 0 items in 1 page\n");
});

test("preview exits 0 when the run fails", async () => {
  const { status, stdout } = await run("preview", "report.yaml", "--json");
  expect([status, JSON.parse(stdout).status]).toEqual([0, "failed"]);
});

test("patterns work, though their library is outside the bundle", async () => {
  const inputs = ["--data", "-", "--var", "base=https://example.com"];
  const { stdout } = await belfry(["preview", "pattern.yaml", ...inputs], { cwd, input: "name: Zoë" });
  expect(stdout).toContain("logs: it fits");
  expect(await run("check", "wrong-pattern.yaml")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("missing closing )"),
  });
});

test("a problem in a results file is placed in that file", async () => {
  expect(await runJson("preview", "report.yaml", "--results", "wrong-results.yaml")).toMatchObject({
    status: 1,
    problems: [{ path: "call.status", file: "wrong-results.yaml", line: 2, column: 11 }],
  });
});

test("forecast says why a tick does not run", async () => {
  const { stdout } = await run("forecast", "report.yaml", ...PERIOD, "--outage", "2027-03-28T00:00Z/2027-03-29T12:00Z");
  expect(stdout).toContain("Sun 2027-03-28 09:00 CEST  missed     does not run: the server is down\n");
  expect(stdout).toContain("3 ticks: 1 started, 1 caught up, 1 missed.\n");
});

test("forecast takes variables, and says when a run's length is not known", async () => {
  const without = await run("forecast", "report.yaml", ...PERIOD);
  expect(without.stdout).toContain("How long a run takes is not known. Supposing 1h30m;");
  expect(without.stderr).toContain("vars.base");
  const given = await run("forecast", "report.yaml", ...PERIOD, "--var", "base=https://example.com");
  expect(given.stderr).toContain("trigger.data.name");
});

test("a bad value names its flag", async () => {
  const { status, stdout, stderr } = await run("forecast", "report.yaml", ...PERIOD, "--run-time", "5", "--pause", "x");
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^error: --run-time: "5" .*\nerror: --pause: "x" .*\n$/);
});

test.each([["nxt"], ["next"], ["check", "report.yaml", "--quick"]])("wrong usage of %s exits 2", async (...args) => {
  expect(await runJson(...args)).toEqual({ status: 2, code: "usage", detail: expect.any(String) });
});

test("large output reaches a pipe whole", async () => {
  expect((await runJson(...MANY)).occurrences).toHaveLength(10_000);
});

test("a reader may stop early", async () => {
  const child = launch(MANY);
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await Promise.all([text(child.stderr), once(child, "close")])).toEqual(["", [0, null]]);
});
