import type { BodyOf } from "../../client/client.ts";
import type { ScheduleView } from "../../contract/schedules.ts";
import { stringifyJson } from "../../core/json-text.ts";
import { plural } from "../../core/wording.ts";
import { callServer } from "../call-server.ts";
import { statusSpan } from "../display/status.ts";
import { table } from "../display/table.ts";
import { fromNow, occurrenceIn } from "../display/times.ts";
import type { ServerFlags } from "../find-server.ts";
import { invocation } from "../invocation.ts";
import type { Line } from "../output.ts";
import { print, printJson, report, styled, warningLines } from "../output.ts";
import type { PageFlags } from "../paging.ts";
import { nextPageHint, PAGE_ORIGINS } from "../paging.ts";
import { assertReadable, readOptionalSource, readSource } from "../source-file.ts";

export async function listSchedules(name: string, flags: PageFlags & { search?: string }): Promise<void> {
  const { limit, cursor, search } = flags;
  const origins = { ...PAGE_ORIGINS, search: "--search" };
  const page = await callServer(flags, (client) => client.listSchedules(name, { limit, cursor, search }), origins);
  const rows = page.data.map((each) => [
    each.key,
    statusSpan(each.state),
    nextOf(each),
    each.last_tick ? statusSpan(each.last_tick.outcome) : "",
    each.description ?? styled("red", each.problems[0]?.message ?? ""),
  ]);
  if (flags.json) return printJson(page);
  if (rows.length === 0) return print([await whyNoneListed(name, flags)]);
  print([...table(rows, ["key", "state", "next", "last", "schedule"]), ...nextPageHint(page, "later")]);
}

async function whyNoneListed(name: string, flags: ServerFlags & { search?: string }): Promise<string> {
  const { schedule } = await callServer(flags, (client) => client.getAutomation(name));
  if (!schedule?.keyed)
    return `${name} has no schedule for each key. That takes "keyed: true" in its schedule trigger.`;
  if (flags.search) return "No key starts with that.";
  return `${name} has no schedules yet. To set one: ${invocation()} schedules set ${name} KEY FILE`;
}

export async function showSchedule(name: string, key: string, flags: ServerFlags): Promise<void> {
  const schedule = await callServer(flags, (client) => client.getSchedule(name, key), { key: "KEY" });
  report(flags, schedule, () => [
    ...describe(styled("bold", key), schedule),
    ...(schedule.subject === null ? [] : [`  Subject: ${schedule.subject}`]),
    `  Own fields: ${stringifyJson(schedule.fields)}`,
    `  Data: ${stringifyJson(schedule.data)}`,
  ]);
}

export async function setSchedule(
  name: string,
  key: string,
  path: string | undefined,
  flags: ServerFlags,
): Promise<void> {
  const file = await readOptionalSource(path);
  assertReadable([file]);
  const body = (file?.value ?? {}) as BodyOf<"setSchedule">;
  const schedule = await callServer(flags, (client) => client.setSchedule(name, key, body), { "": file });
  report(flags, schedule, () => describe(`Set the schedule of ${key}.`, schedule));
}

export async function importSchedules(name: string, path: string, flags: ServerFlags): Promise<void> {
  const file = await readSource(path);
  assertReadable([file]);
  const answer = await callServer(flags, (client) => client.setSchedules(name, file.value as BodyOf<"setSchedules">), {
    "": file,
  });
  report(flags, answer, () => [
    `Set ${plural(answer.data.length, "schedule")}.`,
    ...answer.data.flatMap(({ key, problems }) =>
      problems.flatMap(({ message }) => warningLines({ warning: `${key}: ${message}` })),
    ),
  ]);
}

export async function pauseSchedule(name: string, key: string, flags: ServerFlags): Promise<void> {
  const schedule = await callServer(flags, (client) => client.pauseSchedule(name, key), { key: "KEY" });
  report(flags, schedule, () => [`Paused the schedule of ${key}. Its active runs go on.`]);
}

export async function resumeSchedule(name: string, key: string, flags: ServerFlags): Promise<void> {
  const schedule = await callServer(flags, (client) => client.resumeSchedule(name, key), { key: "KEY" });
  report(flags, schedule, () => describe(`Resumed the schedule of ${key}.`, schedule));
}

export async function deleteSchedule(name: string, key: string, flags: ServerFlags): Promise<void> {
  await callServer(flags, (client) => client.deleteSchedule(name, key), { key: "KEY" });
  report(flags, { key, deleted: true }, () => [`Deleted the schedule of ${key}. Its active runs go on.`]);
}

function nextOf({ next_occurrence: next, timezone }: ScheduleView): string {
  return next === null ? "" : `${occurrenceIn(timezone, next)}, ${fromNow(next)}`;
}

function describe(heading: Line, schedule: ScheduleView): Line[] {
  const { description, state, problems } = schedule;
  return [
    heading,
    ...(description === null ? [] : [`  ${description}`]),
    state === "paused" ? "  It is paused." : `  Next: ${nextOf(schedule) || "none"}`,
    ...problems.map(({ severity, message }) => [
      styled(severity === "error" ? "red" : "yellow", `${severity}: `),
      message,
    ]),
  ];
}
