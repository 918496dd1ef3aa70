// Turns what was typed into the preview's form into a question for the core.
import type { Almanac } from "../../../../src/core/days/almanac.ts";
import { answerPreview, type PreviewView } from "../../../../src/core/foresight/preview.ts";
import { isObject, type Json, type JsonObject } from "../../../../src/core/json.ts";
import { errorAt, InvalidInput, InvalidValue, isError, type Path, type Problem } from "../../../../src/core/problem.ts";
import { parseDuration } from "../../../../src/core/time/duration.ts";
import { formatInstant, parseWallTime } from "../../../../src/core/time/timestamp.ts";
import type { Instant } from "../../../../src/core/time/units.ts";
import type { Zone } from "../../../../src/core/time/zone.ts";
import { readDocument } from "../../../../src/document/read.ts";

export interface SupposedEvent {
  type: string;
  /** A duration, counted from the run's start. */
  after: string;
  key: string;
  data: string;
}

/** All as typed. Whatever is blank takes its default. */
export interface Suppositions {
  /** On the clock of the preview's zone. */
  at: string;
  data: string;
  key: string;
  /** By step id. */
  results: Record<string, string>;
  events: SupposedEvent[];
  vars: Record<string, string>;
}

export const NOTHING_SUPPOSED: Suppositions = { at: "", data: "", key: "", results: {}, events: [], vars: {} };

export type Outcome = { run: PreviewView; problems?: undefined } | { run?: undefined; problems: Problem[] };

export function isAboutSuppositions({ path }: Problem): boolean {
  return /^(at|data|key|results|events|vars)\b/.test(path);
}

export function previewWith(
  automation: JsonObject,
  supposed: Suppositions,
  zone: Zone,
  now: Instant,
  almanac?: Almanac,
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
    at: read(["at"], supposed.at, (text) => formatInstant(zone.instantOf(parseWallTime(text)))),
    data: read(["data"], supposed.data, parseValue),
    key: supposed.key || undefined,
    results: Object.fromEntries(results.filter(([, result]) => result !== undefined)),
    vars: supposed.vars,
  };
  const events = supposed.events.map(({ type, after, key, data }, index) => ({
    type,
    key,
    afterMs: read(["events", index, "at"], after, parseDuration) ?? 0,
    data: read(["events", index, "data"], data, parseValue),
  }));
  if (problems.length > 0) return { problems };

  try {
    const run = answerPreview(request, now, almanac);
    if (events.length === 0) return { run };
    // Events take their time and their key from the run, so it has to be known first.
    const placed = events.map(({ afterMs, key, ...event }) => ({
      ...event,
      at: formatInstant(Date.parse(run.accepted_at) + afterMs),
      key: key || run.key,
    }));
    return { run: answerPreview({ ...request, events: placed }, now, almanac) };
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

/** The variables that a definition seems to read. */
export function variablesIn(definition: JsonObject): string[] {
  const reads = JSON.stringify(definition).matchAll(/(?<![\w.])vars(?:\.\??(\w+)|\[\??\\?["']([\w-]+))/g);
  return [...new Set([...reads].map(([, dotted, bracketed]) => (dotted ?? bracketed) as string))];
}

export function sampleOf({ trigger }: JsonObject): Json | undefined {
  return isObject(trigger) ? trigger.sample : undefined;
}
