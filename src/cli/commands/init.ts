import { dirname, parse } from "node:path";
import { nameFrom } from "../../core/automation/name.ts";
import { zoneNames } from "../../core/time/zone.ts";
import { toYaml } from "../../document/write.ts";
import { table } from "../display/table.ts";
import { Failure } from "../failure.ts";
import { invocation, shellWord } from "../invocation.ts";
import { linkToSchema, notYetWritten, writeNew } from "../new-files.ts";
import { type ReportFlags, report, styled } from "../output.ts";

export async function init(file: string, flags: ReportFlags): Promise<void> {
  const { name: stem, ext } = parse(file);
  if (!/^\.ya?ml$/i.test(ext)) throw new Failure("invalid_field", "Name a YAML file, as in automations/report.yaml.");
  const name = nameFrom(stem) || "hello";
  const { header, copies } = linkToSchema(dirname(file));
  const files = [{ path: file, text: header + example(name, localZone()) }, ...copies];
  const fresh = notYetWritten(files, "Name another file, as in: init automations/report.yaml");
  writeNew(fresh);

  const [belfry, path] = [invocation(), shellWord(file)];
  report(flags, { name, file, written: fresh.map((each) => each.path) }, () => [
    ...files.map((each) => [fresh.includes(each) ? "Wrote " : "Already there: ", styled("bold", each.path)]),
    "",
    "Try next:",
    ...table([
      [`  ${belfry} preview ${path}`, "# what a run would do"],
      [`  ${belfry} serve`, "# in another terminal"],
      [`  ${belfry} publish ${path}`, "# again after each change"],
      [`  ${belfry} start ${name}`, "# a run now, without waiting for the schedule"],
    ]),
  ]);
}

function localZone(): string {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return zoneNames().includes(timeZone) ? timeZone : "UTC";
}

function example(name: string, zone: string): string {
  return `# With the line above, editors complete this file and check it as you type.

# Publishing a file with the same name makes a new version of that automation.
${toYaml({ name })}title: A first automation

# What starts a run: a schedule, an event, or "manual" for a start by hand.
trigger:
  type: schedule
  repeat: weekday # or minute, hour, day, week, month; or write cron: "0 9 * * 1-5"
  at: "09:00"
  timezone: ${zone}

# A run takes these in order. It goes on where it was after a restart.
steps:
  - id: pause
    type: delay
    for: 5s # or 90m, or 2 days

  # Text between {{ and }} is an expression. Put such a value in quotes.
  - id: greet
    type: log
    message: "Hello from run {{ run.id }}"

  # To call a URL, remove the # from these lines.
  # - id: call
  #   type: http
  #   url: https://example.com/hook
  #   json:
  #     text: "{{ steps.greet.message }}"
`;
}
