// Turns what was typed into the preview's form into a question for the core.
import type { DayLists } from "../../../../src/core/days/day-lists.ts";
import { answerPreview, type PreviewView } from "../../../../src/core/foresight/preview.ts";
import { isObject, type Json, type JsonObject } from "../../../../src/core/json.ts";
import {
  errorAt,
  InvalidInput,
  InvalidValue,
  isError,
  type Path,
  type Problem,
  parsePath,
} from "../../../../src/core/problem.ts";
import { parseDuration, parseSignedDuration } from "../../../../src/core/time/duration.ts";
import { formatInstant, parseWallTime } from "../../../../src/core/time/timestamp.ts";
import type { Instant } from "../../../../src/core/time/units.ts";
import type { Zone } from "../../../../src/core/time/zone.ts";
import { readDocument } from "../../../../src/document/read.ts";

export interface SupposedEvent {
  type: string;
  /** Durations, counted from the run's start, and negative before it. */
  after: string;
  occurred?: string;
  key: string;
  data: string;
}

/** All as typed. Whatever is blank takes its default. */
export interface Suppositions {
  /** On the clock of the preview's zone. */
  at: string;
  /** How long before the start the trigger event occurred. */
  lateBy?: string;
  data: string;
  key: string;
  /** By step id, or by "automation.step" in one that is called. */
  results: Record<string, string>;
  events: SupposedEvent[];
  vars: Record<string, string>;
}

export const NOTHING_SUPPOSED: Suppositions = { at: "", data: "", key: "", results: {}, events: [], vars: {} };

/** `request` is the question that gave the run, as the API takes it. */
export type Outcome =
  | { run: PreviewView; request: object; problems?: undefined }
  | { run?: undefined; request?: undefined; problems: Problem[] };

export function isAboutSuppositions({ path }: Problem): boolean {
  return /^(at|occurred_at|data|key|results|events|vars)\b/.test(path);
}

/** Which of the called automations a problem is in, if any. */
export function calledIndexOf({ path }: Problem): number | undefined {
  const [part, index] = parsePath(path);
  return part === "called" && typeof index === "number" ? index : undefined;
}

export function previewWith(
  automation: JsonObject,
  supposed: Suppositions,
  zone: Zone,
  now: Instant,
  dayLists?: DayLists,
  called?: JsonObject[],
): Outcome {
  const problems: Problem[] = [];
  const read = <Value>(path: Path, text: string, parse: (text: string) => Value): Value | undefined => {
    try {
      return text.trim() === "" ? undefined : parse(text);
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      problems.push(errorAt(path, error.code, error.message));
      return undefined;
    }
  };
  const results = Object.entries(supposed.results).map(([id, text]) => [id, read(["results", id], text, parseValue)]);
  const request = {
    automation,
    called,
    at: read(["at"], supposed.at, (text) => formatInstant(zone.instantOf(parseWallTime(text)))),
    data: read(["data"], supposed.data, parseValue),
    key: supposed.key || undefined,
    results: Object.fromEntries(results.filter(([, result]) => result !== undefined)),
    vars: supposed.vars,
    public_url: globalThis.location?.origin,
  };
  const events = supposed.events.map(({ type, after, occurred = "", key, data }, index) => ({
    type,
    key,
    afterMs: read(["events", index, "at"], after, parseSignedDuration) ?? 0,
    occurredMs: read(["events", index, "occurred_at"], occurred, parseSignedDuration),
    data: read(["events", index, "data"], data, parseValue),
  }));
  const lateMs = read(["occurred_at"], supposed.lateBy ?? "", parseDuration) ?? 0;
  if (problems.length > 0) return { problems };

  try {
    const run = answerPreview(request, now, dayLists);
    if (events.length === 0) return { run, request };
    // Events take their time and their key from the run, so it has to be known first.
    const fromStart = (ms: number): string => formatInstant(Date.parse(run.accepted_at) + ms);
    const placed = events.map(({ afterMs, occurredMs, key, ...event }) => ({
      ...event,
      at: fromStart(afterMs),
      occurred_at: occurredMs === undefined ? null : fromStart(occurredMs),
      key: key || run.key,
    }));
    const withEvents = { ...request, occurred_at: fromStart(-lateMs), events: placed };
    return { run: answerPreview(withEvents, now, dayLists), request: withEvents };
  } catch (error) {
    if (error instanceof InvalidInput) return { problems: error.problems.filter(isError) };
    throw error;
  }
}

/** JSON or YAML. */
function parseValue(text: string): Json {
  const { value = null, problems } = readDocument(text);
  const [fault] = problems;
  if (fault) throw new InvalidValue(fault.code, `Line ${fault.line}: ${fault.message}`);
  return value;
}

/** The variables that a definition, or a list of them, seems to read. */
export function variablesIn(definition: Json): string[] {
  const reads = JSON.stringify(definition).matchAll(/(?<![\w.])vars(?:\.\??(\w+)|\[\??\\?["']([\w-]+))/g);
  return [...new Set([...reads].map(([, dotted, bracketed]) => (dotted ?? bracketed) as string))];
}

export function sampleOf({ trigger }: JsonObject): Json | undefined {
  return isObject(trigger) ? trigger.sample : undefined;
}
