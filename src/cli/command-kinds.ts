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

export function lazily<Args extends unknown[]>(
  load: () => Promise<(...args: Args) => Promise<void>>,
): (...args: Args) => Promise<void> {
  return async (...args) => (await load())(...args);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
