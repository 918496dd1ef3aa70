import type { Command } from "commander";
import { lazily, paged, remote } from "./command-kinds.ts";

const load = () => import("./commands/topics.ts");

export function addTopicCommands(topics: Command): void {
  remote(topics, "list", "list the topics").action(lazily(async () => (await load()).listTopics));
  remote(topics, "set <name>", "add or replace a topic")
    .option("--title <text>", "what the unsubscribe page calls it (default: its name)")
    .option("--cap <limit/period>", "how many messages one address may get, as in 3/7d (default: no cap)")
    .action(lazily(async () => (await load()).setTopic));
  remote(topics, "delete <name>", "delete a topic that no live version or active run needs").action(
    lazily(async () => (await load()).deleteTopic),
  );
  paged(topics, "opt-outs <name>", "list who has opted out, the latest first")
    .option("--address <address>", "only this address")
    .action(lazily(async () => (await load()).listOptOuts));
  remote(topics, "opt-out <name> <address>", "send an address no more of a topic's messages").action(
    lazily(async () => (await load()).optOut),
  );
  remote(topics, "opt-in <name> <address>", "take an opt-out back").action(lazily(async () => (await load()).optIn));
}
