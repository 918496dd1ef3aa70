// What the user supposes, as typed. Whatever is unfinished is explained, and left out of the forecast.
import type { Json } from "../../../src/core/json.ts";
import { InvalidValue } from "../../../src/core/problem.ts";
import { parseDuration } from "../../../src/core/time/duration.ts";
import type { Period } from "../../../src/core/time/units.ts";
import type { Zone } from "../../../src/core/time/zone.ts";
import { readLocalTime } from "../time/local-time.ts";
import type { Supposed } from "./outlook.ts";

export interface Interruption {
  id: number;
  kind: "outage" | "pause";
  /** Both as the schedule's clock shows them. */
  from: string;
  to: string;
}

export interface Suppositions {
  interruptions: Interruption[];
  runTime: Json | undefined;
}

export const NOTHING_SUPPOSED: Suppositions = { interruptions: [], runTime: undefined };

export function readInterruption(typed: Interruption, zone: Zone): { period?: Period; fault?: string } {
  const [from, to] = [typed.from, typed.to].map((text) => readLocalTime(text, zone)?.instant);
  if (from === undefined || to === undefined) return { fault: "Give a date and a time for both ends." };
  return to > from ? { period: { from, to } } : { fault: "It must end after it starts." };
}

export function faultOfRunTime(runTime: Json | undefined): string | undefined {
  try {
    if (runTime !== undefined) parseDuration(runTime);
    return undefined;
  } catch (error) {
    if (error instanceof InvalidValue) return error.message;
    throw error;
  }
}

export function readSuppositions({ interruptions, runTime }: Suppositions, zone: Zone): Supposed {
  const periodsOf = (kind: Interruption["kind"]): Period[] =>
    interruptions.filter((each) => each.kind === kind).flatMap((each) => readInterruption(each, zone).period ?? []);
  return {
    outages: periodsOf("outage"),
    pauses: periodsOf("pause"),
    runTime: faultOfRunTime(runTime) ? undefined : runTime,
  };
}
