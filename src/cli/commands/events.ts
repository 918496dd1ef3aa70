import type { Command } from "commander";
import { replayedInWords, sourceInWords } from "../../contract/words.ts";
import { callServer } from "../call-server.ts";
import { consequenceInBrief, consequenceLines, effectLines } from "../display/events.ts";
import { table } from "../display/table.ts";
import { secondIn } from "../display/times.ts";
import { valueLines } from "../display/value-lines.ts";
import type { ServerFlags } from "../find-server.ts";
import { report, styled } from "../output.ts";
import { nextPageHint, PAGE_ORIGINS, type PageFlags } from "../paging.ts";

interface ListFlags extends PageFlags {
  type?: string;
  key?: string;
}

interface ReplayFlags extends ServerFlags {
  automation?: string;
  missed?: boolean;
}

export async function listEvents(flags: ListFlags): Promise<void> {
  const { type, key, limit, cursor } = flags;
  const origins = { ...PAGE_ORIGINS, type: "--type", key: "--key" };
  const page = await callServer(flags, (client) => client.events.list({ type, key, limit, cursor }), origins);
  report(flags, page, () => {
    if (page.data.length === 0) return [(type ?? key) ? "No event matches." : "There are no events yet."];
    const rows = page.data.map((event) => [
      event.id,
      event.type,
      event.key ?? "",
      secondIn(null, event.accepted_at),
      consequenceInBrief(event),
    ]);
    return [...table(rows, ["event", "type", "key", "accepted", "effect"]), ...nextPageHint(page)];
  });
}

export async function showEvent(id: string, flags: ServerFlags): Promise<void> {
  const event = await callServer(flags, (client) => client.events.get(id));
  report(flags, event, () => [
    [styled("bold", event.id), `: ${event.type}, ${event.key === null ? "with no key" : `with the key ${event.key}`}`],
    `${sourceInWords(event)}, ${secondIn(null, event.accepted_at)}`,
    ...valueLines(event.data),
    "",
    ...consequenceLines(event),
  ]);
}

export async function replayEvents(id: string | undefined, flags: ReplayFlags, command: Command): Promise<void> {
  const { automation, missed } = flags;
  if (id !== undefined && !missed) {
    const origins = { automation: "--automation" };
    const replay = await callServer(flags, (client) => client.events.replay(id, automation), origins);
    report(flags, replay, () => [`Replayed ${id}.`, ...effectLines(replay.effects)]);
  } else if (id === undefined && missed && automation !== undefined) {
    const replayed = await callServer(flags, (client) => client.events.replayMissed(automation));
    report(flags, replayed, () => replayedInWords(replayed));
  } else command.error("error: give either an event's id, or --missed with --automation NAME");
}
