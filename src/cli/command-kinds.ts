// The flags that commands have in common.
import type { Command } from "commander";
import { DEFAULT_DATA_DIR } from "../server/data-files.ts";

export function reporting(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option("--json", "print only JSON, on failure too");
}

export function local(parent: Command, usage: string, description: string): Command {
  return reporting(parent, usage, description).option(
    "--data-dir <directory>",
    `the server's data (or BELFRY_DATA_DIR; default: ${DEFAULT_DATA_DIR})`,
  );
}

export function remote(parent: Command, usage: string, description: string): Command {
  return withServerFlags(reporting(parent, usage, description));
}

export function withServerFlags(command: Command): Command {
  return command
    .optionsGroup("Finding the server (BELFRY_API_KEY gives the key):")
    .option("--url <url>", "its address (or BELFRY_URL)")
    .option("--data-dir <directory>", `a local server's data (or BELFRY_DATA_DIR; default: ${DEFAULT_DATA_DIR})`)
    .optionsGroup("Options:");
}

export function paged(parent: Command, usage: string, description: string): Command {
  return remote(parent, usage, description)
    .option("--limit <n>", "how many (default: 50)")
    .option("--cursor <cursor>", "go on from where an earlier page ended");
}

export function withPeriodFlags(command: Command): Command {
  return command
    .option("--from <instant>", "only those accepted then or later")
    .option("--to <instant>", "only those accepted before then");
}

/** What a preview supposes. */
export function withSupposingFlags(command: Command): Command {
  return command
    .option("--at <instant>", "when the run starts (default: the next occurrence, or now)")
    .option("--data <file>", "the trigger's data, or - for standard input (default: its sample)")
    .option("--key <key>", "the run's key")
    .option("--subject <subject>", "the subject of what starts the run")
    .option("--occurred-at <instant>", "when the trigger event occurred (default: when the run starts)")
    .option("--events <file>", "other events, as a list of {at, type, key, data, occurred_at}")
    .option("--results <file>", "what actions give, by step id (default: success)")
    .option("--var <name=value>", "a value for vars.NAME (repeatable)", collect);
}

export function lazily<Args extends unknown[]>(
  load: () => Promise<(...args: Args) => Promise<void>>,
): (...args: Args) => Promise<void> {
  return async (...args) => (await load())(...args);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
