import type { Command } from "commander";
import { capInWords } from "../../contract/words.ts";
import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import { secondIn } from "../display/times.ts";
import type { ServerFlags } from "../find-server.ts";
import { invocation } from "../invocation.ts";
import { report } from "../output.ts";
import type { PageFlags } from "../paging.ts";
import { nextPageHint, PAGE_ORIGINS, readAllByName } from "../paging.ts";

const ADDRESS_ORIGINS = { name: "NAME", address: "ADDRESS" };

export async function listTopics(flags: ServerFlags): Promise<void> {
  const data = await callServer(flags, (client) => readAllByName((query) => client.listTopics(query)));
  report(flags, { data, next_cursor: null }, () =>
    data.length === 0
      ? [`There are no topics yet. To add one: ${invocation()} topics set NAME --title TITLE`]
      : table(
          data.map((topic) => [topic.name, topic.title, capInWords(topic.cap)]),
          ["name", "title", "cap"],
        ),
  );
}

export async function setTopic(
  name: string,
  flags: ServerFlags & { title?: string; cap?: string },
  command: Command,
): Promise<void> {
  const [, limit, per] = /^(.+?)\/(.+)$/.exec(flags.cap ?? "") ?? [];
  const cap = limit && per ? { limit, per } : null;
  if (flags.cap !== undefined && cap === null) command.error("error: write --cap as a number and a period, as in 3/7d");
  const origins = { name: "NAME", title: "--title", cap: "--cap" };
  const topic = await callServer(flags, (client) => client.setTopic(name, { title: flags.title, cap }), origins);
  report(flags, topic, () => [`Set the topic ${name}: ${topic.title}. ${capInWords(topic.cap)}.`]);
}

export async function deleteTopic(name: string, flags: ServerFlags): Promise<void> {
  await callServer(flags, (client) => client.deleteTopic(name));
  report(flags, { name, deleted: true }, () => [`Deleted the topic ${name}. Its opt-outs are kept.`]);
}

export async function listOptOuts(name: string, flags: PageFlags & { address?: string }): Promise<void> {
  const { limit, cursor, address } = flags;
  const origins = { ...PAGE_ORIGINS, name: "NAME", address: "--address" };
  const page = await callServer(flags, (client) => client.listOptOuts(name, { limit, cursor, address }), origins);
  report(flags, page, () => {
    if (page.data.length === 0)
      return [`${address === undefined ? "Nobody has" : `${address} has not`} opted out of ${name}.`];
    const rows = page.data.map((each) => [each.address ?? "(erased)", secondIn(null, each.opted_out_at)]);
    return [...table(rows, ["address", "opted out"]), ...nextPageHint(page)];
  });
}

export async function optOut(name: string, address: string, flags: ServerFlags): Promise<void> {
  const view = await callServer(flags, (client) => client.setOptOut(name, address), ADDRESS_ORIGINS);
  report(flags, view, () => [`${address} gets no more messages of the topic ${name}.`]);
}

export async function optIn(name: string, address: string, flags: ServerFlags): Promise<void> {
  await callServer(flags, (client) => client.deleteOptOut(name, address), ADDRESS_ORIGINS);
  report(flags, { name, address, deleted: true }, () => [`${address} gets the messages of the topic ${name}.`]);
}
