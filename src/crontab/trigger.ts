// Gives a job the ticks that Vixie cron and its heirs, cronie and Debian's cron, would give it.
import type { JsonObject } from "../core/json.ts";
import { InvalidValue } from "../core/problem.ts";
import { type CronFields, misleadingSteps, parseCron, splitCron } from "../core/schedule/cron.ts";
import { WEEKDAYS } from "../core/time/calendar.ts";
import { formatDuration } from "../core/time/duration.ts";
import { type Instant, MINUTE } from "../core/time/units.ts";
import type { Zone } from "../core/time/zone.ts";
import { quote } from "../core/wording.ts";
import type { Warn } from "./remarks.ts";

export interface Timing {
  zone: Zone;
  /** Whether the zone is the machine's, and not from CRON_TZ. */
  isMachineZone: boolean;
  /** cronie's RANDOM_DELAY. */
  delayMinutes: number;
  now: Instant;
}

/** Each field's lowest value, and the longest step that can lead to a second one. */
const FIELDS = [
  { lowest: 0, longestStep: 60 },
  { lowest: 0, longestStep: 24 },
  { lowest: 1, longestStep: 31 },
  { lowest: 1, longestStep: 12 },
  { lowest: 0, longestStep: 7 },
] as const;

export function triggerFor(when: string, timing: Timing, warn: Warn): JsonObject {
  const { zone, isMachineZone, delayMinutes, now } = timing;
  if (when.toLowerCase() === "@reboot") {
    const fix = "Keep it in cron, or have the machine send an event when it starts.";
    throw new InvalidValue("unsupported_schedule", `@reboot is no schedule. ${fix}`);
  }
  const written = splitCron(when);
  const fields = written.map((text, index) => plainField(text, FIELDS[index] ?? FIELDS[0], warn)) as CronFields;
  const { weekdays } = parseCron(fields.join(" "));
  for (const message of misleadingSteps(fields.join(" "))) warn("misleading_step", message);
  if (isBeyondCron(fields)) {
    warn("nonstandard_schedule", `Not every cron reads ${quote(when)}. Check that Belfry's reading is the one meant.`);
  }

  const [minute, hour, day, , weekday] = written.map((text) => text.startsWith("*"));
  // Where a day field starts with "*", cron wants both to match. Belfry would take either.
  const needsBoth = (day || weekday) && !/^[*?]$/.test(fields[2]) && weekdays !== null;
  const daysOff = needsBoth ? WEEKDAYS.filter((_, index) => !weekdays.every.includes(index)) : [];
  if (needsBoth) fields[4] = "*";
  if (daysOff.length > 0) {
    const why = 'As a day field starts with "*", cron wants both day fields to match.';
    warn("both_day_fields", `${why} The weekdays became "except", which keeps that meaning.`);
  }

  const jitterMinutes = delayMinutes + randomMinutes(written[0]);
  // Cron makes up for a skipped time and leaves out a repeated one, but only for a fixed time on the machine's clock.
  const evensOutClockChanges = isMachineZone && !minute && !hour && Number.isFinite(zone.stretchAt(now).to);
  return {
    type: "schedule",
    cron: when.startsWith("@") ? when.toLowerCase() : fields.join(" "),
    timezone: zone.name,
    ...(daysOff.length > 0 && { except: { weekdays: daysOff.map((name) => name.slice(0, 3).toLowerCase()) } }),
    ...(evensOutClockChanges && { dst: { skipped: "shift", repeated: "once" } }),
    ...(jitterMinutes > 0 && { jitter: formatDuration(jitterMinutes * MINUTE) }),
    overlap: "allow",
  };
}

/** Rewrites the forms that cron takes and Belfry refuses. */
function plainField(text: string, { lowest, longestStep }: (typeof FIELDS)[number], warn: Warn): string {
  const items = text.split(",").map((item) => {
    const random = /^(\w*)~\w*$/.exec(item);
    if (random) {
      const first = random[1] || String(lowest);
      warn("random_time", `For ${quote(item)}, cron picks a value at random. The schedule has ${first} in its place.`);
      return first;
    }
    const [, start, step] = /^(?:\*|(\w+)-\w+)\/(\d+)$/.exec(item) ?? [];
    if (!(Number(step) > longestStep)) return item;
    const first = start ?? String(lowest);
    warn("long_step", `The step in ${quote(item)} is longer than its field. To cron it means just ${first}, as here.`);
    return first;
  });
  return items.join(",");
}

/** Jitter is a fixed share of its range too, so it keeps what a random minute is for. */
function randomMinutes(minute: string): number {
  const range = /^(\d*)~(\d*)$/.exec(minute);
  return range ? Math.max(0, Math.min(Number(range[2] || 59), 59) - Number(range[1])) : 0;
}

/** Last and nth days, "?", a step from a single value, and a range of weekdays that ends on day 0. */
function isBeyondCron(fields: CronFields): boolean {
  const [, , day, , weekday] = fields;
  return (
    /[l#?]/.test(day + weekday) ||
    /-(0|sun)/.test(weekday) ||
    fields.some((field) => field.split(",").some((item) => /^\w+\//.test(item)))
  );
}
