// A variable that the crontab does not set came from the job's environment, so its value is unknown.
// A marker takes its place while the command is read, and a secret takes the marker's.
import type { Span } from "./credentials.ts";

export interface Marker extends Span {
  /** Whether curl percent-encodes the value, as it does the marker's "!". */
  isEncoded: boolean;
}

const MARKER = /(!|%21)env\1(\w+)\1/g;
/** Cron or the shell gives these their values, which no secret could stand for. */
const PROVIDED =
  /^(_|HOME|PATH|SHELL|USER|LOGNAME|PWD|OLDPWD|HOSTNAME|E?UID|PPID|S?RANDOM|SECONDS|EPOCH\w+|LINENO|IFS|BASH\w*)$/;

/** A marker is valid in each part of a URL but the port. */
export function markerFor(variable: string): string | undefined {
  return PROVIDED.test(variable) ? undefined : `!env!${variable}!`;
}

/** Each has its variable's name as its label. */
export function markersIn(text: string): Marker[] {
  return [...text.matchAll(MARKER)].map(({ 0: marker, 1: mark, 2: label = "", index }) => ({
    from: index,
    to: index + marker.length,
    label,
    isEncoded: mark !== "!",
  }));
}

export function startsWithMarker(text: string): boolean {
  return markersIn(text)[0]?.from === 0;
}

export function withoutMarkers(text: string): string {
  return text.replace(MARKER, "");
}
