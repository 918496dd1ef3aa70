import type { Command } from "commander";
import { lazily, paged, remote, withServerFlags } from "./command-kinds.ts";

export function addRunCommands(runs: Command): void {
  filtered(paged(runs, "list", "list runs, newest first")).action(
    lazily(async () => (await import("./commands/runs-list.ts")).listRuns),
  );
  remote(runs, "show <id>", "show a run's steps and attempts").action(
    lazily(async () => (await import("./commands/runs-show.ts")).showRun),
  );
  filtered(withServerFlags(runs.command("export").description("print runs as CSV, newest first"))).action(
    lazily(async () => (await import("./commands/runs-export.ts")).exportRuns),
  );
  oneOrMany(remote(runs, "cancel [id]", "cancel an active run, or many")).action(
    lazily(async () => (await import("./commands/runs-cancel.ts")).cancelRun),
  );
  oneOrMany(remote(runs, "retry [id]", "go on with a failed or cancelled run from where it stopped, or many")).action(
    lazily(async () => (await import("./commands/runs-retry.ts")).retryRun),
  );
  oneOrMany(
    remote(runs, "wake [id]", "end a run's delay now or move its wake time, or those of many").option(
      "--at <instant>",
      "the new wake time (default: now)",
    ),
  ).action(lazily(async () => (await import("./commands/runs-wake.ts")).wakeRun));
}

function filtered(command: Command): Command {
  return command
    .option("--automation <name>", "only this automation's")
    .option("--status <status>", "only these, as in failed,expired")
    .option("--key <key>", "only those with this key");
}

function oneOrMany(command: Command): Command {
  return filtered(command.optionsGroup("Many runs, in place of an id:"))
    .option("--all", "every run that this applies to")
    .option("--dry-run", "count them, and change nothing")
    .option("-y, --yes", "do not ask first")
    .optionsGroup("Options:");
}
