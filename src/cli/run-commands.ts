import type { Command } from "commander";
import { lazily, paged, remote, withPeriodFlags, withServerFlags } from "./command-kinds.ts";

export function addRunCommands(runs: Command): void {
  filtered(paged(runs, "list", "list runs, newest first")).action(
    lazily(async () => (await import("./commands/runs-list.ts")).listRuns),
  );
  filtered(remote(runs, "count", "count the runs that match")).action(
    lazily(async () => (await import("./commands/runs-list.ts")).countRuns),
  );
  remote(runs, "show <id>", "show a run's steps and attempts").action(
    lazily(async () => (await import("./commands/runs-show.ts")).showRun),
  );
  paged(runs, "steps <id>", "list a run's steps, oldest first, for a run too large to show whole").action(
    lazily(async () => (await import("./commands/runs-show.ts")).listSteps),
  );
  filtered(withServerFlags(runs.command("export").description("print runs as CSV, newest first"))).action(
    lazily(async () => (await import("./commands/runs-export.ts")).exportRuns),
  );
  remote(runs, "start-again <id>", "start a new run of the live version, with a finished run's data and key")
    .option("--idempotency-key <text>", "a repeat with the same text gives the same new run")
    .action(lazily(async () => (await import("./commands/start.ts")).startAgain));
  remote(runs, "delete <id>", "delete a finished run with its history").action(
    lazily(async () => (await import("./commands/subjects.ts")).deleteRun),
  );
  oneOrMany(remote(runs, "cancel [id]", "cancel an active run, or many")).action(
    lazily(async () => (await import("./commands/runs-cancel.ts")).cancelRun),
  );
  oneOrMany(
    remote(runs, "retry [id]", "go on with a failed or cancelled run from where it stopped, or many failed ones"),
  ).action(lazily(async () => (await import("./commands/runs-retry.ts")).retryRun));
  oneOrMany(
    remote(runs, "wake [id]", "end a run's delay now or move its wake time, or those of many")
      .option("--at <instant>", "the new wake time (default: now)")
      .option("--step <id>", "only if the run is still at this step (default: the one it is at now)"),
  ).action(lazily(async () => (await import("./commands/runs-wake.ts")).wakeRun));
  oneOrMany(remote(runs, "upgrade [id]", "move a run to the live version, or many")).action(
    lazily(async () => (await import("./commands/runs-upgrade.ts")).upgradeRun),
  );
}

function filtered(command: Command): Command {
  const byContent = command
    .option("--automation <name>", "only this automation's")
    .option("--status <status>", "only these, as in failed,expired")
    .option("--key <key>", "only those with this key")
    .option("--subject <subject>", "only those with this subject")
    .option("--parent <id>", "only those that this run or backfill started")
    .option("--search <text>", "by id, its last six characters, or the start of the key in any letter case");
  return withPeriodFlags(byContent);
}

function oneOrMany(command: Command): Command {
  return filtered(command.optionsGroup("Many runs, in place of an id:"))
    .option("--all", "every run that this applies to")
    .option("--dry-run", "count them, and change nothing")
    .option("--idempotency-key <text>", "a repeat with the same text starts no second job")
    .option("-y, --yes", "do not ask first")
    .optionsGroup("Options:");
}
