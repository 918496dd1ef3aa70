import type { Command } from "commander";
import { lazily, paged, remote, withPeriodFlags } from "./command-kinds.ts";

export function addEventCommands(program: Command): void {
  remote(program, "send <type>", "send an event, and show what it did")
    .option("--key <key>", "what the event is about, such as an order's id")
    .option("--subject <subject>", "whom the event is about, such as a customer's id")
    .option("--id <id>", "a repeat with the same id does nothing")
    .option("--occurred-at <instant>", "when it happened, which orders events that arrive out of order")
    .option("--data <file>", "the event's data, or - for standard input")
    .action(lazily(async () => (await import("./commands/send.ts")).send));

  const events = program.command("events").description("list, show, replay or delete events");
  filtered(paged(events, "list", "list events, newest first")).action(
    lazily(async () => (await import("./commands/events.ts")).listEvents),
  );
  filtered(remote(events, "count", "count the events that match")).action(
    lazily(async () => (await import("./commands/events.ts")).countEvents),
  );
  remote(events, "show <id>", "show what an event did, or why it did nothing").action(
    lazily(async () => (await import("./commands/events.ts")).showEvent),
  );
  paged(events, "effects <id>", "list all that an event did, oldest first").action(
    lazily(async () => (await import("./commands/events.ts")).listEffects),
  );
  remote(events, "delete <id>", "delete an event").action(
    lazily(async () => (await import("./commands/subjects.ts")).deleteEvent),
  );
  remote(events, "replay [id]", "offer an event again to the automations that it started no run of")
    .option("--automation <name>", "only to this automation")
    .option("--missed", "in place of an id: all that --automation missed while it was paused")
    .action(lazily(async () => (await import("./commands/events.ts")).replayEvents));
}

function filtered(command: Command): Command {
  return withPeriodFlags(
    command
      .option("--type <type>", "only those of this type")
      .option("--key <key>", "only those with this key")
      .option("--subject <subject>", "only those with this subject"),
  );
}

export function addSourceCommands(sources: Command): void {
  remote(sources, "list", "list the webhook sources, with their addresses").action(
    lazily(async () => (await import("./commands/sources.ts")).listSources),
  );
  remote(sources, "set <name> <file>", "add or change a source, from YAML or JSON (- for standard input)")
    .addHelpText(
      "after",
      '\nAs in: { type: "booking.{{ body.action }}", key: "{{ body.id }}" }\nOr: { provider: stripe, secret: STRIPE_SECRET }',
    )
    .action(lazily(async () => (await import("./commands/sources.ts")).setSource));
  remote(sources, "renew <name>", "give a source a new address, and stop the old one").action(
    lazily(async () => (await import("./commands/sources.ts")).renewSource),
  );
  remote(sources, "delete <name>", "delete a source").action(
    lazily(async () => (await import("./commands/sources.ts")).deleteSource),
  );
  remote(sources, "posts <name>", "list a source's latest posts, and what became of them").action(
    lazily(async () => (await import("./commands/posts.ts")).listPosts),
  );
  remote(sources, "post <name> <id>", "show a kept post").action(
    lazily(async () => (await import("./commands/posts.ts")).showPost),
  );
  remote(sources, "preview <name> <id> <file>", "show what the source in a file would make of a kept post").action(
    lazily(async () => (await import("./commands/posts.ts")).previewPost),
  );
  remote(sources, "take <name> <id>", "offer a refused post to its source again").action(
    lazily(async () => (await import("./commands/posts.ts")).takePost),
  );
}
