import { formatTime } from "../../../src/core/time/format.ts";
import type { Instant } from "../../../src/core/time/units.ts";
import type { Zone } from "../../../src/core/time/zone.ts";
import { viewerZone } from "./viewer-zone.ts";

/** Goes with a time shown in another zone, as in "14:30 for you". Nothing if both clocks show the same. */
export function viewerNote(instant: Instant, zone: Zone): string | undefined {
  if (zone.wallTimeAt(instant) === viewerZone.wallTimeAt(instant)) return undefined;
  const isSameDay = formatTime(instant, zone, "d") === formatTime(instant, viewerZone, "d");
  return `${formatTime(instant, viewerZone, isSameDay ? "HH:mm" : "EEE HH:mm")} for you`;
}
