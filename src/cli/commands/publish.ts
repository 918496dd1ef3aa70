import type { PublishView } from "../../contract/automations.ts";
import { formatPath } from "../../core/problem.ts";
import { callServer } from "../call-server.ts";
import { outlook } from "../display/automation.ts";
import { findingLines } from "../display/findings.ts";
import { forJson, Refused } from "../failure.ts";
import type { ServerFlags } from "../find-server.ts";
import { type Line, print, printJson, type Style, styled } from "../output.ts";
import { readSources, type SourceFile } from "../source-file.ts";

const DIFF_STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "dim" };

interface PublishFlags extends ServerFlags {
  dryRun?: boolean;
}

export async function publish(files: string[], flags: PublishFlags): Promise<void> {
  const sources = await readSources(files);
  if (sources.some(({ value }) => value === undefined)) {
    // Nothing can be sent, but the other files' problems are still worth naming.
    const { checkSource } = await import("../check-source.ts");
    throw new Refused(sources.flatMap((source) => checkSource(source, Date.now())));
  }
  const definitions = sources.map(({ value }) => value);
  const origins = Object.fromEntries(sources.map((source, index) => [formatPath(["automations", index]), source]));
  const answer = await callServer(flags, (client) => client.publish(definitions, { dryRun: flags.dryRun }), origins);

  const automations = answer.automations.map((automation, index) => ({
    ...automation,
    problems: automation.problems.map((sources[index] as SourceFile).place),
  }));
  if (flags.json) {
    printJson({ ...answer, automations: automations.map((each) => ({ ...each, problems: forJson(each.problems) })) });
    return;
  }
  print(findingLines(automations.flatMap(({ problems }) => problems)), process.stderr);
  print(automations.flatMap((automation) => describe(automation, answer.dry_run)));
  if (answer.dry_run) print(["", "This was a dry run. Nothing has changed."]);
}

function describe(automation: PublishView["automations"][number], isDryRun: boolean): Line[] {
  const { name, version, change, diff } = automation;
  const heading: Line =
    change === "unchanged"
      ? [styled("bold", name), ` is unchanged at version ${version}.`]
      : [isDryRun ? "Would publish " : "Published ", styled("bold", name), ` as version ${version}.`];
  const changes = (diff ? diff.trimEnd().split("\n") : []).map((line) => {
    const style = DIFF_STYLES[line.charAt(0)];
    return style ? styled(style, line) : line;
  });
  return [heading, ...(isDryRun && !automation.schedule ? [] : outlook(automation)), ...changes];
}
