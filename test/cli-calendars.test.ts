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
