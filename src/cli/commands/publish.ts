import type { PublishView } from "../../contract/automations.ts";
import { textOf } from "../../core/automation/written.ts";
import { LIMITS } from "../../core/limits.ts";
import { formatPath } from "../../core/problem.ts";
import { plural } from "../../core/wording.ts";
import { hasComments } from "../../document/comments.ts";
import { leftOutLines, readAutomationFiles } from "../automation-files.ts";
import { callServer } from "../call-server.ts";
import { differenceLines, outlook } from "../display/automation.ts";
import { findingLines } from "../display/findings.ts";
import { forJson, Refused } from "../failure.ts";
import type { ServerFlags } from "../find-server.ts";
import { invocation } from "../invocation.ts";
import { type Line, print, printJson, styled } from "../output.ts";
import type { SourceFile } from "../source-file.ts";
import { describeUpgrade, upgradeRuns } from "../upgrade-published.ts";

interface PublishFlags extends ServerFlags {
  dryRun?: boolean;
  owner?: string;
  prune?: boolean;
  takeOver?: boolean;
  upgradeRuns?: boolean;
}

export async function publish(files: string[], flags: PublishFlags): Promise<void> {
  const { sources, leftOut } = await readAutomationFiles(files);
  if (!flags.json) print(leftOutLines(leftOut), process.stderr);
  if (sources.some(({ value }) => value === undefined)) {
    // Nothing can be sent, but the other files' problems are still worth naming.
    const { checkSource } = await import("../check-source.ts");
    throw new Refused(sources.flatMap((source) => checkSource(source, Date.now())));
  }
  const texts = sources.map(({ value, text = "" }) =>
    textOf({ definition: value, yaml: hasComments(text) ? text : null }),
  );
  const origins = Object.fromEntries(sources.map((source, index) => [formatPath(["automations", index]), source]));
  const { dryRun, owner, prune, takeOver } = flags;
  const answer = await callServer(
    flags,
    (client) => client.publishAll({ automations: texts, dry_run: dryRun, owner, prune, take_over: takeOver }),
    { ...origins, owner: "--owner", prune: "--prune" },
  );

  const automations = answer.automations.map((automation, index) => ({
    ...automation,
    problems: automation.problems.map((sources[index] as SourceFile).place),
  }));
  if (flags.json) {
    printJson({
      ...answer,
      upgrades: flags.upgradeRuns ? await upgradeRuns(answer, flags) : undefined,
      left_out: leftOut,
      automations: automations.map((each) => ({ ...each, problems: forJson(each.problems) })),
    });
    return;
  }
  print(findingLines(automations.flatMap(({ problems }) => problems)), process.stderr);
  print(automations.flatMap((automation) => describe(automation, answer.dry_run)));
  print(answer.retired.map((automation) => describeRetired(automation, answer.dry_run)));
  if (flags.upgradeRuns) print((await upgradeRuns(answer, flags)).flatMap(describeUpgrade));
  if (answer.dry_run) print(["", "This was a dry run. Nothing has changed."]);
}

function describe(automation: PublishView["automations"][number], isDryRun: boolean): Line[] {
  const { name, version, change, diff, owner } = automation;
  const heading: Line =
    change === "unchanged"
      ? [styled("bold", name), ` is unchanged at version ${version}.`]
      : change === "reinstated"
        ? [isDryRun ? "Would bring back " : "Brought back ", styled("bold", name), ` at version ${version}.`]
        : [isDryRun ? "Would publish " : "Published ", styled("bold", name), ` as version ${version}.`];
  const moved = automation.owner_changed
    ? [`  It ${isDryRun ? "would then have" : "now has"} ${owner === null ? "no owner" : `the owner ${owner}`}.`]
    : [];
  const kept = automation.has_unpublished_changes
    ? [
        `  Its draft has unpublished edits, and is kept. To see it: ${invocation()} export ${name} --draft`,
        `  To discard it: ${invocation()} drafts discard ${name}`,
      ]
    : [];
  return [
    heading,
    ...moved,
    ...(isDryRun && !automation.schedule ? [] : outlook(automation)),
    ...kept,
    ...differenceLines(diff),
  ];
}

function describeRetired({ name, active_runs: count }: PublishView["retired"][number], isDryRun: boolean): Line {
  const runs = `${count === LIMITS.matchesCounted ? "at least " : ""}${plural(count, "active run")}`;
  const left = count === 0 ? "It has no active runs." : `It has ${runs}, which ${isDryRun ? "would" : "will"} finish.`;
  return [isDryRun ? "Would retire " : "Retired ", styled("bold", name), `, whose file is gone. ${left}`];
}
