import { everySlot } from "../../client/every-slot.ts";
import type { UpcomingView } from "../../contract/upcoming.ts";
import { dueInWords } from "../../contract/words.ts";
import { durationInWords, parseDuration } from "../../core/time/duration.ts";
import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import { minuteIn } from "../display/times.ts";
import type { ServerFlags } from "../find-server.ts";
import type { Line } from "../output.ts";
import { report, styled } from "../output.ts";

const BARS = "▁▂▃▄▅▆▇█";

interface UpcomingFlags extends ServerFlags {
  within?: string;
  automation?: string;
}

type Timeline = UpcomingView["automations"][number];

export async function upcoming(flags: UpcomingFlags): Promise<void> {
  const { within, automation } = flags;
  const origins = { within: "--within", automation: "--automation" };
  const answer = await callServer(flags, (client) => client.getUpcoming({ within, automation }), origins);
  report(flags, answer, () => describe(answer));
}

function describe(answer: UpcomingView): Line[] {
  const { from, to, step, automations, is_complete } = answer;
  if (automations.length === 0) return [`Nothing is due before ${minuteIn(null, to)}.`];
  const rows = automations.map((each) => [each.name, barsOf(answer, each), dueInWords(each)]);
  const notable = automations.flatMap(({ name, slots }) =>
    slots.filter(({ is_burst, expiring }) => is_burst || expiring > 0).map((slot) => ({ name, ...slot })),
  );
  const notes = notable
    .sort((one, other) => one.at.localeCompare(other.at))
    .map((slot) => [
      minuteIn(null, slot.at),
      slot.name,
      styled(slot.expiring > 0 ? "red" : "yellow", dueInWords(slot)),
    ]);
  return [
    `From ${minuteIn(null, from)} to ${minuteIn(null, to)}. Each mark is ${durationInWords(parseDuration(step))}.`,
    "",
    ...table(rows, ["automation", "when", "due"]),
    ...(notes.length > 0 ? ["", styled("bold", "Bursts, and runs that will expire"), ...table(notes)] : []),
    ...(automations.some(({ keyed }) => keyed)
      ? ["", styled("dim", "Of a key's schedule, only the next tick counts.")]
      : []),
    ...(is_complete
      ? []
      : ["", styled("dim", "More automations have something due. For one of them, add --automation NAME.")]),
  ];
}

function barsOf(answer: UpcomingView, timeline: Timeline): string {
  const counts = everySlot(answer, timeline).map(({ ticks, wakes, expiring }) => ticks + wakes + expiring);
  const most = Math.max(...counts);
  return counts.map((count) => (count === 0 ? "·" : BARS[Math.ceil((BARS.length * count) / most) - 1])).join("");
}
