import type { TickView } from "../../contract/automations.ts";
import { callServer } from "../call-server.ts";
import { outlook } from "../display/automation.ts";
import { statusSpan } from "../display/status.ts";
import { table } from "../display/table.ts";
import { minuteIn, timeBetween } from "../display/times.ts";
import { print, printJson, styled } from "../output.ts";
import { nextPageHint, PAGE_ORIGINS, type PageFlags } from "../paging.ts";

export async function ticks(name: string, flags: PageFlags): Promise<void> {
  const { limit, cursor } = flags;
  const page = await callServer(flags, (client) => client.listTicks(name, { limit, cursor }), PAGE_ORIGINS);
  if (flags.json) return printJson(page);

  const automation = await callServer(flags, (client) => client.getAutomation(name));
  const zone = automation.schedule?.timezone;
  const rows = page.data.map((tick) => [minuteIn(zone, tick.at), statusSpan(tick.outcome), explain(tick, zone)]);
  const none = automation.schedule ? "No tick has been due yet." : "It has no live schedule, and so no ticks.";
  print([
    styled("bold", name),
    ...(automation.schedule ? outlook(automation) : []),
    "",
    ...(rows.length === 0 ? [none] : table(rows, ["tick", "outcome", "what happened"])),
    ...nextPageHint(page),
  ]);
}

function explain({ outcome, at, until, run_id, blocked_by, decided_at }: TickView, zone: string | undefined): string {
  switch (outcome) {
    case "started":
      return `ran as ${run_id}`;
    case "caught_up":
      return `ran ${timeBetween(at, decided_at)} late as ${run_id}, when the server was back`;
    case "overlap":
      return `did not run: ${blocked_by ?? "an earlier run"} was still active`;
    case "missed": {
      const others = until === null || until === at ? "" : `, nor did any up to ${minuteIn(zone, until)}`;
      return `did not run${others}: the server was down or held up`;
    }
  }
}
