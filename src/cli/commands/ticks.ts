import type { TickView } from "../../contract/ticks.ts";
import { byWhom } from "../../contract/words.ts";
import { callServer } from "../call-server.ts";
import { outlook } from "../display/automation.ts";
import { statusSpan } from "../display/status.ts";
import { table } from "../display/table.ts";
import { occurrenceIn, timeBetween } from "../display/times.ts";
import { print, printJson, styled } from "../output.ts";
import { nextPageHint, PAGE_ORIGINS, type PageFlags } from "../paging.ts";
import { zoneOfSchedule } from "../schedule-zone.ts";

interface TicksFlags extends PageFlags {
  key?: string;
  from?: string;
  to?: string;
}

export async function ticks(name: string, flags: TicksFlags): Promise<void> {
  const { limit, cursor, key, from, to } = flags;
  const origins = { ...PAGE_ORIGINS, key: "--key", from: "--from", to: "--to" };
  const page = await callServer(flags, (client) => client.listTicks(name, { limit, cursor, key, from, to }), origins);
  if (flags.json) return printJson(page);

  const automation = await callServer(flags, (client) => client.getAutomation(name));
  const zone = await zoneOfSchedule(automation, flags);
  const rows = page.data.map((tick) => [
    occurrenceIn(zone, tick.at),
    tick.key ?? "",
    statusSpan(tick.outcome),
    explain(tick, zone),
  ]);
  const none = automation.schedule ? "No tick has been due yet." : "It has no live schedule, and so no ticks.";
  print([
    styled("bold", name),
    ...(automation.schedule ? outlook(automation) : []),
    "",
    ...(rows.length === 0 ? [none] : table(rows, ["tick", "key", "outcome", "what happened"])),
    ...nextPageHint(page),
  ]);
}

function explain(tick: TickView, zone: string | undefined): string {
  return [fateOf(tick, zone), tick.reason].filter(Boolean).join(". ");
}

function fateOf(
  { outcome, at, until, run_id, blocked_by, by, decided_at }: TickView,
  zone: string | undefined,
): string {
  switch (outcome) {
    case "started":
      return `ran as ${run_id}`;
    case "caught_up":
      return `ran ${timeBetween(at, decided_at)} late as ${run_id}, when the server was back`;
    case "backfilled":
      return `ran as ${run_id}, by a backfill`;
    case "overlap":
      return `did not run: ${blocked_by ?? "an earlier run"} was still active`;
    case "missed": {
      const others = until === null || until === at ? "" : `, nor did any up to ${occurrenceIn(zone, until)}`;
      return `did not run${others}: the server was down or held up`;
    }
    case "paused":
      return `paused${byWhom(by)}, ${until === null ? "and not resumed yet" : `until ${occurrenceIn(zone, until)}`}`;
    case "day_off":
    case "clock_change":
      return "";
  }
}
