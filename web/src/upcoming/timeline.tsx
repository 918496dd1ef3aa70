import type { ReactNode } from "react";
import { everySlot } from "../../../src/client/every-slot.ts";
import type { UpcomingView } from "../../../src/contract/upcoming.ts";
import { dueInWords } from "../../../src/contract/words.ts";
import { parseDuration } from "../../../src/core/time/duration.ts";
import { formatTime } from "../../../src/core/time/format.ts";
import type { Instant } from "../../../src/core/time/units.ts";
import { DAY, HOUR, MINUTE } from "../../../src/core/time/units.ts";
import { viewerZone } from "../time/viewer-zone.ts";
import { instantInWords } from "../time/words.ts";
import { statusFill } from "../ui/status-badge.tsx";
import classes from "./timeline.module.css";

type Slots = UpcomingView["automations"][number]["slots"];

export const DUE_COLORS = {
  ticks: statusFill("started"),
  wakes: statusFill("waiting"),
  burst: "var(--mantine-color-orange-5)",
  expiring: statusFill("failed"),
};
const KINDS = ["ticks", "wakes", "expiring"] as const;
const MOST_LABELS = 8;

/** Its highest bar fills the height. */
export function SlotBars({
  upcoming,
  slots,
  height,
}: {
  upcoming: UpcomingView;
  slots: Slots;
  height: number;
}): ReactNode {
  const most = Math.max(...slots.map(({ ticks, wakes, expiring }) => ticks + wakes + expiring));
  const inWords = (slot: Slots[number]): string =>
    `${instantInWords(startOfMinute(slot.at), viewerZone, Date.now())}: ${dueInWords(slot) || "nothing"}`;
  return (
    <div className={classes.bars} style={{ height }} role="img" aria-label={slots.map(inWords).join(". ")}>
      {everySlot(upcoming, { slots }).map((slot) => (
        <div key={slot.at} className={classes.slot} title={inWords(slot)}>
          {KINDS.filter((kind) => slot[kind] > 0).map((kind) => (
            <span
              key={kind}
              style={{
                height: `${(100 * slot[kind]) / most}%`,
                background: DUE_COLORS[slot.is_burst && kind !== "expiring" ? "burst" : kind],
              }}
            />
          ))}
        </div>
      ))}
    </div>
  );
}

export function TimeAxis({ upcoming }: { upcoming: UpcomingView }): ReactNode {
  const slots = everySlot(upcoming, { slots: [] });
  const apart = Math.ceil(slots.length / MOST_LABELS);
  const isWithinADay = Date.parse(upcoming.to) - Date.parse(upcoming.from) <= DAY;
  const pattern = isWithinADay ? "HH:mm" : parseDuration(upcoming.step) >= 6 * HOUR ? "d MMM" : "EEE HH:mm";
  return (
    <div className={classes.axis} aria-hidden>
      {slots.map(({ at }, index) => {
        const isLabelled = (index - 1) % apart === 0 && index + apart / 2 < slots.length;
        return (
          <span key={at} data-minor={(index - 1) % (2 * apart) !== 0 || undefined}>
            {isLabelled && formatTime(Date.parse(at), viewerZone, pattern)}
          </span>
        );
      })}
    </div>
  );
}

export function startOfMinute(at: string): Instant {
  return Math.floor(Date.parse(at) / MINUTE) * MINUTE;
}
