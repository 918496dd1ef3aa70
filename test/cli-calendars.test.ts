import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { belfry, serve } from "./support/cli.ts";
import { scratchFolder } from "./support/folder.ts";

const FILES = {
  "job.yaml": `name: job
trigger: { type: schedule, repeat: day, at: "09:00", timezone: UTC, except: { calendar: closures, holidays: DE } }
steps: [{ id: note, type: log, message: here }]`,
  "closures.csv": "Datum;Anlass\n24.12.2027;Eve\n27.12.2027;Stocktaking\n",
  "other.csv": "01/02/2028\n",
  "offices.csv": Buffer.from("Office;Closed;Short day\nKöln;24.12.2027;23.12.2027\nRome;27.12.2027;\n", "latin1"),
};

function folder() {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);
  const run = async (line) => {
    const { status, stdout } = await belfry([...line.split(" "), "--json"], { cwd });
    return { status, ...JSON.parse(stdout) };
  };
  return { cwd, run };
}

test("the offline commands take calendars as files", async () => {
  const { run } = folder();
  const next = "next job.yaml --after 2027-12-24T00:00Z --count 1";
  expect((await run(`${next} --calendar closures.csv`)).occurrences).toMatchObject([
    { at: "2027-12-28T09:00:00.000Z" },
  ]);
  expect((await run(next)).problems).toMatchObject([
    { code: "unknown_calendar", line: 2, message: expect.stringContaining("--calendar") },
  ]);
  expect((await run("check job.yaml --calendar closures=other.csv")).problems).toMatchObject([
    { code: "ambiguous_date", file: "other.csv", line: 1, message: expect.stringContaining("--date-order") },
  ]);
});

test("an ambiguous file saves nothing, and each refusal names the flag that answers it", async () => {
  const { cwd, run } = folder();
  const server = await serve([], { cwd });
  onTestFinished(() => server.stop());
  let line = "calendars import closures offices.csv";
  for (const [code, flag] of [
    ["invalid_encoding", "--encoding windows-1252"],
    ["ambiguous_column", "--column Closed"],
    ["ambiguous_rows", "--rows Office=Rome"],
  ]) {
    const { status, problems } = await run(line);
    expect([status, problems]).toMatchObject([1, [{ code, message: expect.stringContaining(flag.split(" ")[0]) }]]);
    line += ` ${flag}`;
  }
  expect((await run("calendars list")).data).toEqual([]);
  expect(await run(line)).toMatchObject({ saved: true, days: [{ date: "2027-12-27" }] });
  expect((await run("calendars read offices.csv --encoding ansi")).problems).toMatchObject([{ flag: "--encoding" }]);
  const both = "--calendar closures=offices.csv --calendar other=closures.csv --encoding latin1 --column Closed";
  expect(
    (await run(`next job.yaml --after 2027-12-24T00:00Z --count 1 ${both} --rows office=köln`)).occurrences,
  ).toMatchObject([{ at: "2027-12-27T09:00:00.000Z" }]);
});

test("a crontab in another encoding is read once that is named", async () => {
  const { cwd, run } = folder();
  writeFileSync(join(cwd, "crontab"), Buffer.from("# Café\n@daily curl -L example.com/?key=$KEY\n", "latin1"));
  const line = "import crontab crontab --timezone UTC --dry-run";
  expect((await run(line)).problems).toMatchObject([{ message: expect.stringContaining("--encoding") }]);
  expect(await run(`${line} --encoding latin1`)).toMatchObject({
    status: 0,
    automations: [{ name: "cafe", complete: true }],
    secrets: [{ name: "KEY", variable: "KEY" }],
  });
});

test("an import shows what it read, and replaces a calendar only when told to", async () => {
  const { cwd, run } = folder();
  const server = await serve([], { cwd });
  onTestFinished(() => server.stop());
  expect(await run("calendars import closures closures.csv")).toMatchObject({ status: 0, saved: true });
  const replace = "calendars import closures other.csv --date-order day-first";
  expect(await run(replace)).toMatchObject({
    status: 1,
    saved: false,
    added: [{ date: "2028-02-01" }],
    removed: [{ name: "Eve" }, { name: "Stocktaking" }],
  });
  expect(await run(`${replace} --add --yes`)).toMatchObject({ status: 0, saved: true, removed: [] });
  expect((await run("calendars show closures")).day_count).toBe(3);
});
