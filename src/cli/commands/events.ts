import type { Command } from "commander";
import { matchesInWords, replayedInWords, sourceInWords } from "../../contract/words.ts";
import { callServer } from "../call-server.ts";
import { consequenceInBrief, consequenceLines, effectLines } from "../display/events.ts";
import { table } from "../display/table.ts";
import { secondIn } from "../display/times.ts";
import { valueLines } from "../display/value-lines.ts";
import type { ServerFlags } from "../find-server.ts";
import { report, styled } from "../output.ts";
import { nextPageHint, PAGE_ORIGINS, type PageFlags } from "../paging.ts";

const FILTER_ORIGINS = { type: "--type", key: "--key", subject: "--subject", from: "--from", to: "--to" };

type FilterFlags = { [Name in keyof typeof FILTER_ORIGINS]?: string };

interface ReplayFlags extends ServerFlags {
  automation?: string;
  missed?: boolean;
}

export async function listEvents(flags: PageFlags & FilterFlags): Promise<void> {
  const { type, key, subject, from, to, limit, cursor } = flags;
  const origins = { ...PAGE_ORIGINS, ...FILTER_ORIGINS };
  const page = await callServer(
    flags,
    (client) => client.listEvents({ type, key, subject, from, to, limit, cursor }),
    origins,
  );
  report(flags, page, () => {
    if (page.data.length === 0)
      return [(type ?? key ?? subject ?? from ?? to) ? "No event matches." : "There are no events yet."];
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

export async function countEvents(flags: ServerFlags & FilterFlags): Promise<void> {
  const { type, key, subject, from, to } = flags;
  const count = await callServer(
    flags,
    (client) => client.countEvents({ type, key, subject, from, to }),
    FILTER_ORIGINS,
  );
  report(flags, count, () => [`${matchesInWords(count, "event")}.`]);
}

export async function listEffects(id: string, flags: PageFlags): Promise<void> {
  const { limit, cursor } = flags;
  const page = await callServer(flags, (client) => client.listEffects(id, { limit, cursor }), PAGE_ORIGINS);
  report(flags, page, () =>
    page.data.length === 0 ? ["It has had no effect."] : [...effectLines(page.data), ...nextPageHint(page, "later")],
  );
}

export async function showEvent(id: string, flags: ServerFlags): Promise<void> {
  const event = await callServer(flags, (client) => client.getEvent(id));
  report(flags, event, () => [
    [styled("bold", event.id), `: ${event.type}, ${event.key === null ? "with no key" : `with the key ${event.key}`}`],
    ...(event.subject === null ? [] : [`About ${event.subject}`]),
    `${sourceInWords(event)}, ${secondIn(null, event.accepted_at)}`,
    ...(event.occurred_at === null ? [] : [`Occurred ${secondIn(null, event.occurred_at)}`]),
    ...valueLines(event.data),
    "",
    ...consequenceLines(event),
  ]);
}

export async function replayEvents(id: string | undefined, flags: ReplayFlags, command: Command): Promise<void> {
  const { automation, missed } = flags;
  if (id !== undefined && !missed) {
    const origins = { automation: "--automation" };
    const replay = await callServer(flags, (client) => client.replayEvent(id, { automation }), origins);
    report(flags, replay, () => [`Replayed ${id}.`, ...effectLines(replay.effects)]);
  } else if (id === undefined && missed && automation !== undefined) {
    const replayed = await callServer(flags, (client) => client.replayMissedEvents(automation));
    report(flags, replayed, () => replayedInWords(replayed));
  } else command.error("error: give either an event's id, or --missed with --automation NAME");
}
