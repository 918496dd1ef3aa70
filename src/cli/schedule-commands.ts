import type { Command } from "commander";
import { lazily, paged, remote } from "./command-kinds.ts";

export function addScheduleCommands(program: Command): void {
  paged(program, "ticks <name>", "show why each scheduled time did or did not run")
    .option("--key <key>", "only this key's schedule")
    .option("--from <instant>", "only entries for then or later")
    .option("--to <instant>", "only entries for before then")
    .action(lazily(async () => (await import("./commands/ticks.ts")).ticks));
  remote(program, "upcoming", "show the ticks and the waking runs of the next hours or days")
    .option("--within <duration>", "how far to look ahead, up to 31d (default: 24h)")
    .option("--automation <name>", "only this automation's")
    .action(lazily(async () => (await import("./commands/upcoming.ts")).upcoming));
  remote(program, "backfill <name>", "start runs for the past occurrences that have none")
    .requiredOption("--from <instant>", "the start of the period")
    .requiredOption("--to <instant>", "its end, which it leaves out")
    .option("--key <key>", "which schedule of a keyed automation")
    .option("--concurrency <n>", "how many of its runs may be active (default: 1)")
    .option("--dry-run", "list the occurrences, and start nothing")
    .option("--force", "go on with a period that is older than the retention")
    .option("--wait", "show its progress until its last run has ended")
    .action(lazily(async () => (await import("./commands/backfills.ts")).backfill));

  const backfills = program.command("backfills").description("list or stop backfills");
  paged(backfills, "list <name>", "list an automation's backfills, with their progress").action(
    lazily(async () => (await import("./commands/backfills.ts")).listBackfills),
  );
  remote(backfills, "stop <name> <id>", "start no more of a backfill's runs").action(
    lazily(async () => (await import("./commands/backfills.ts")).stopBackfill),
  );
  addKeyedCommands(program.command("schedules").description("list, set, pause or delete the schedules of keys"));
}

function addKeyedCommands(schedules: Command): void {
  const commands = (): Promise<typeof import("./commands/schedules.ts")> => import("./commands/schedules.ts");
  paged(schedules, "list <name>", "list a keyed automation's schedules")
    .option("--search <text>", "only keys that start with this")
    .action(lazily(async () => (await commands()).listSchedules));
  remote(schedules, "show <name> <key>", "show a key's schedule").action(
    lazily(async () => (await commands()).showSchedule),
  );
  remote(schedules, "set <name> <key> [file]", "set a key's schedule, from YAML or JSON (- for standard input)")
    .addHelpText("after", '\nAs in: { at: "18:00", timezone: Asia/Tokyo }. Without a file, the key gets the defaults.')
    .action(lazily(async () => (await commands()).setSchedule));
  remote(
    schedules,
    "import <name> <file>",
    "set a list of up to 1,000 schedules, each with its key, all or none",
  ).action(lazily(async () => (await commands()).importSchedules));
  remote(schedules, "pause <name> <key>", "pause a key's schedule").action(
    lazily(async () => (await commands()).pauseSchedule),
  );
  remote(schedules, "resume <name> <key>", "resume a key's schedule, from now on").action(
    lazily(async () => (await commands()).resumeSchedule),
  );
  remote(schedules, "delete <name> <key>", "delete a key's schedule").action(
    lazily(async () => (await commands()).deleteSchedule),
  );
}
