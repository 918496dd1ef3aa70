import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { belfry, serve } from "./support/cli.ts";
import { scratchFolder } from "./support/folder.ts";

const SCHEMA = JSON.parse(readFileSync(new URL("../automation.schema.json", import.meta.url), "utf8"));
const CRONTAB = `# Nightly report
30 2 * * * curl -L -H 'X-Api-Key: sesame' https://example.com/report
@weekly /opt/backup.sh
`;

function project() {
  const cwd = scratchFolder();
  const run = (...args) => belfry(args, { cwd, env: { TZ: "Asia/Tokyo" } });
  return {
    cwd,
    run,
    runJson: async (...args) => JSON.parse((await run(...args, "--json")).stdout),
    read: (path) => readFileSync(join(cwd, path), "utf8"),
    write: (path, text) => writeFileSync(join(cwd, path), text),
  };
}

test("init writes an example that runs, beside its schema, and never over a changed file", async () => {
  const { run, runJson, read, write } = project();
  const { file } = await runJson("init");
  const example = read(file);
  expect(example).toMatch(/^# yaml-language-server: \$schema=\.\/automation\.schema\.json\n/);
  expect(example).toContain("timezone: Asia/Tokyo");
  expect(JSON.parse(read("automations/automation.schema.json"))).toEqual(SCHEMA);

  const uncommented = example.replace(/^ {2}# (?=- id| {2})/gm, "  ");
  write(file, uncommented);
  const [checked, previewed, again, schema] = await Promise.all([
    runJson("check", file),
    runJson("preview", file),
    run("init"),
    runJson("schema"),
  ]);
  expect(checked.problems).toEqual([]);
  expect(previewed).toMatchObject({ status: "succeeded", steps: [{ id: "pause" }, { id: "greet" }, { id: "call" }] });
  expect(again).toMatchObject({ status: 1, stderr: expect.stringContaining("exists, so nothing was written") });
  expect(read(file)).toBe(uncommented);
  expect(schema).toEqual(SCHEMA);
});

test("init points to an installed package's schema", async () => {
  const { cwd, runJson, read, write } = project();
  mkdirSync(join(cwd, "node_modules/belfry"), { recursive: true });
  write("node_modules/belfry/automation.schema.json", "{}");
  const file = "jobs/Größe 2.yml";
  expect(await runJson("init", file)).toEqual({ name: "grosse-2", file, written: [file] });
  expect(read(file)).toContain("$schema=../node_modules/belfry/automation.schema.json\n");
});

test("import crontab writes files that pass the check, and shows a secret only when asked", async () => {
  const { cwd, run, runJson, read, write } = project();
  write("crontab", CRONTAB);
  const importing = ["import", "crontab", "crontab", "--timezone", "utc"];
  const tried = await run(...importing, "--dry-run", "--show-secrets");
  expect(tried.stdout).toMatch(/printf %s sesame \| .*secrets set NIGHTLY_REPORT_API_KEY/);
  expect(existsSync(join(cwd, "automations"))).toBe(false);

  const { status, stdout, stderr } = await run(...importing);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/crontab:3.*Only the schedule is carried over/s)]);
  expect(stdout).toMatch(/^Schema +automations\/automation\.schema\.json\nWrote 3 files for 2 jobs/m);
  const files = ["automations/nightly-report.yaml", "automations/backup.yaml"];
  expect([stdout, stderr, ...files.map(read)].join()).not.toContain("sesame");
  expect((await runJson("check", ...files)).problems).toEqual([]);

  write("crontab", `${CRONTAB.replace("30 2", "30 3")}@daily new.sh`);
  expect(await runJson(...importing)).toMatchObject({ code: "file_exists" });
  expect(existsSync(join(cwd, "automations/new.yaml"))).toBe(false);
});

test("publishing what was exported changes nothing", async () => {
  const { cwd, run, runJson, write } = project();
  const server = await serve([], { cwd });
  onTestFinished(() => server.stop());
  const examples = new URL("../examples/", import.meta.url);
  const put = (path, body) =>
    fetch(server.url + path, {
      method: "PUT",
      headers: { authorization: `Bearer ${server.key}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  await put("/v1/connections/mail", { type: "smtp", url: "smtp://mail.example.com", from: "a@example.com" });
  write("appointment-reminder.yaml", readFileSync(new URL("appointment-reminder.yaml", examples)));
  write(
    "odd.yaml",
    `name: odd
trigger: { type: Manual, sample: { zip: 01067, "1": no, at: 09:00, none: , big: 1e21, text: "a #1\\r\\n é " } }
steps:
  - &first { id: one, type: delay, for: 90 minutes }
  - { <<: *first, id: two }
`,
  );
  const names = ["appointment-reminder", "odd"];
  const files = names.map((name) => `${name}.yaml`);
  expect(await run("publish", ...files)).toMatchObject({ status: 0 });
  await Promise.all(names.map(async (name) => write(`${name}.yaml`, (await run("export", name)).stdout)));
  expect((await runJson("publish", ...files)).automations).toMatchObject(
    names.map((name) => ({ name, version: 1, change: "unchanged" })),
  );
});

test("a 19-digit id stays a number in a preview, an export and a run", async () => {
  const { cwd, run, write } = project();
  const ID = "9123456789012345678";
  const values = `{ id: "{{ trigger.data.id }}", fixed: ${ID}, same: "{{ trigger.data.id == ${ID} }}" }`;
  write(
    "big.yaml",
    `name: big\ntrigger: { type: manual, sample: { id: ${ID} } }\nsteps: [{ id: a, type: set, values: ${values} }]`,
  );
  write("data.yaml", `id: ${ID}`);
  const server = await serve([], { cwd });
  onTestFinished(() => server.stop());
  const remote = async (...args) =>
    (await belfry(args, { cwd, env: { BELFRY_URL: server.url, BELFRY_API_KEY: server.key } })).stdout;
  const output = new RegExp(`"id": ${ID},\\s+"fixed": ${ID},\\s+"same": true`);
  expect((await run("preview", "big.yaml", "--json")).stdout).toMatch(output);
  expect((await run("preview", "big.yaml")).stdout).toMatch(new RegExp(`fixed\\W+${ID}`));
  await remote("publish", "big.yaml");
  expect(await remote("export", "big")).toContain(`fixed: ${ID}\n`);
  expect(await remote("start", "big", "--data", "data.yaml", "--json")).toMatch(output);
});
