import { byName, checkCalls } from "../../core/automation/calls.ts";
import { checkTwins } from "../../core/automation/twins.ts";
import { isError } from "../../core/problem.ts";
import { plural } from "../../core/wording.ts";
import { leftOutLines, readAutomationFiles } from "../automation-files.ts";
import { type CalendarFlags, dayListsFor } from "../calendar-files.ts";
import { checkSource } from "../check-source.ts";
import { findingLines } from "../display/findings.ts";
import { forJson } from "../failure.ts";
import { print, type ReportFlags, report, styled } from "../output.ts";

export async function check(files: string[], flags: ReportFlags & CalendarFlags): Promise<void> {
  const { sources, leftOut } = await readAutomationFiles(files);
  if (!flags.json) print(leftOutLines(leftOut), process.stderr);
  const dayLists = await dayListsFor(sources, flags);
  const now = Date.now();
  const known = byName(sources.map(({ value }) => value));
  const twins = checkTwins(sources.map(({ value }) => value));
  const findings = sources.flatMap((source, index) => [
    ...(twins[index] ?? []).map(source.place),
    ...checkSource(source, now, dayLists),
    ...checkCalls(source.value, known).map(source.place),
  ]);
  const errors = findings.filter(isError).length;
  if (errors > 0) process.exitCode = 1;
  report(flags, { problems: forJson(findings) }, () => {
    const where = files.length === 1 && files[0] !== "-" ? files[0] : plural(sources.length, "file");
    if (findings.length === 0) return [styled("green", `No problems in ${where}.`)];
    const counts = `${plural(errors, "error")} and ${plural(findings.length - errors, "warning")}`;
    return [...findingLines(findings), "", `${counts} in ${where}.`];
  });
}
