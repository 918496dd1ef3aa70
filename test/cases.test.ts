// Each case is an automation, a command line about it, and what the answer must show.
import { readdirSync, readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { describe, expect, test } from "vitest";
import { checkAutomation } from "../src/core/automation/check.ts";
import { dayUsesIn, holidaysFor } from "../src/core/days/day-lists.ts";
import { answerForecast } from "../src/core/foresight/forecast.ts";
import { answerNext } from "../src/core/foresight/next.ts";
import { answerPreview } from "../src/core/foresight/preview.ts";

const FOLDER = new URL("cases/", import.meta.url);
const NOW = Date.parse("2027-01-01T00:00:00Z");

const one = { type: "string" };
const many = { type: "string", multiple: true };
const FLAGS = {
  key: one,
  after: one,
  count: one,
  at: one,
  from: one,
  to: one,
  "run-time": one,
  outage: many,
  pause: many,
};

async function answerTo({ automation, run: [command, ...args], data, events }) {
  const dayLists = { holidays: await holidaysFor(dayUsesIn(automation)) };
  const { "run-time": run_time, outage, pause, ...flags } = parseArgs({ args, options: FLAGS }).values;
  const commands = {
    check: () => checkAutomation(automation, NOW, undefined, dayLists),
    next: () => answerNext({ automation, ...flags }, NOW, dayLists),
    preview: () => answerPreview({ automation, data, events, ...flags }, NOW, dayLists),
    forecast: () => answerForecast({ automation, run_time, outages: outage, pauses: pause, ...flags }, NOW, dayLists),
  };
  return commands[command]();
}

function observe(answer, expected) {
  const found = (severity, code) =>
    answer.problems.some((each) => each.severity === severity && each.code === code) ? code : answer.problems;
  const readers = {
    error: (code) => found("error", code),
    warning: (code) => (answer.automation ? found("warning", code) : answer.problems),
    clean: () => answer.problems.length === 0 || answer.problems,
    occurrences: () => answer.occurrences.map(({ at }) => at),
    ticks: () => answer.ticks.map(({ at, outcome }) => [at, outcome]),
    status: () => answer.status,
    finished_at: () => answer.finished_at,
    path: () => answer.steps.map(({ id }) => id),
    started_at: (ids) =>
      Object.fromEntries(Object.keys(ids).map((id) => [id, answer.steps.find((step) => step.id === id)?.started_at])),
  };
  return Object.fromEntries(Object.entries(expected).map(([field, wanted]) => [field, readers[field](wanted)]));
}

describe.each(readdirSync(FOLDER))("%s", (file) => {
  const cases = JSON.parse(readFileSync(new URL(file, FOLDER), "utf8"));
  test.each(cases.map((each) => [each.name, each]))("%s", async (_name, each) => {
    expect(observe(await answerTo(each), each.expect)).toEqual(each.expect);
  });
});
