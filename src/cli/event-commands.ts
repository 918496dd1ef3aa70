import type { Command } from "commander";
import { lazily, paged, remote } from "./command-kinds.ts";

export function addEventCommands(program: Command): void {
  remote(program, "send <type>", "send an event, and show what it did")
    .option("--key <key>", "what the event is about, such as an order's id")
    .option("--id <id>", "a repeat with the same id does nothing")
    .option("--data <file>", "the event's data, or - for standard input")
    .action(lazily(async () => (await import("./commands/send.ts")).send));

  const events = program.command("events").description("list, show or replay events");
  paged(events, "list", "list events, newest first")
    .option("--type <type>", "only those of this type")
    .option("--key <key>", "only those with this key")
    .action(lazily(async () => (await import("./commands/events.ts")).listEvents));
  remote(events, "show <id>", "show what an event did, or why it did nothing").action(
    lazily(async () => (await import("./commands/events.ts")).showEvent),
  );
  remote(events, "replay [id]", "offer an event again to the automations that it started no run of")
    .option("--automation <name>", "only to this automation")
    .option("--missed", "in place of an id: all that --automation missed while it was paused")
    .action(lazily(async () => (await import("./commands/events.ts")).replayEvents));
}

export function addSourceCommands(sources: Command): void {
  remote(sources, "list", "list the webhook sources, with their addresses").action(
    lazily(async () => (await import("./commands/sources.ts")).listSources),
  );
  remote(sources, "set <name> <file>", "add or change a source, from YAML or JSON (- for standard input)")
    .addHelpText("after", '\nAs in: { type: "booking.{{ body.action }}", key: "{{ body.id }}" }')
    .action(lazily(async () => (await import("./commands/sources.ts")).setSource));
  remote(sources, "renew <name>", "give a source a new address, and stop the old one").action(
    lazily(async () => (await import("./commands/sources.ts")).renewSource),
  );
  remote(sources, "delete <name>", "delete a source").action(
    lazily(async () => (await import("./commands/sources.ts")).deleteSource),
  );
}
