import { LRUCache } from "lru-cache";
import type { z } from "zod";
import { checkDayUses, type DayLists, type DayUse, dayUsesIn, NO_DAY_LISTS } from "../days/day-lists.ts";
import { anyValue, expressionsIn, type PlacedExpression } from "../expression/fields.ts";
import { assertWithinLimits, isContainer, isObject, type Json, type JsonObject } from "../json.ts";
import { stringifyJson } from "../json-text.ts";
import { formatCount, LIMITS } from "../limits.ts";
import { checkLinks } from "../links/check.ts";
import { capProblems, errorAt, InvalidInput, InvalidValue, isError, type Path, type Problem } from "../problem.ts";
import { checkUses, type Inventory, type ResourceUse, usesIn } from "../resources/uses.ts";
import { checkSchedule } from "../schedule/check.ts";
import { keyedTriggerOf, keyedTriggerSchema, scheduleOfTrigger, withSchedule } from "../schedule/keyed.ts";
import { firstOccurrence } from "../schedule/occurrences.ts";
import { withDayLists, withJitterOf } from "../schedule/schedule.ts";
import { readStored } from "../schema/fields.ts";
import { validate } from "../schema/validate.ts";
import type { StepType } from "../steps/step.ts";
import { STEP_TYPES } from "../steps/step-types.ts";
import type { Instant } from "../time/units.ts";
import { listWords, quote, suggest } from "../wording.ts";
import type { RunResult } from "./automation.ts";
import { type Automation, type AutomationHead, linkSteps, type Trigger, typesListenedTo } from "./automation.ts";
import { checkCollectSteps, collectsTrigger } from "./collectors.ts";
import { checkExpectedValues } from "./expected-values.ts";
import { type Flow, type ReadStep, readFlow } from "./flow.ts";
import { checkOuterReferences, checkReferences } from "./references.ts";
import { outlineSchema, TRIGGER_TYPES } from "./schema.ts";
import { type Settings, settingsOf, settingsSchema } from "./settings.ts";
import { checkFixedTimes, checkTimeBudget } from "./time-budget.ts";

export interface Checked {
  /** Missing if any problem is an error. */
  automation?: Automation;
  problems: Problem[];
}

interface Parts {
  name: string | undefined;
  trigger: Trigger | undefined;
  settings: Settings | undefined;
  /** Those of the trigger and the settings. */
  outerExpressions: PlacedExpression[];
  flow: Flow;
  result: RunResult | undefined;
  uses: ResourceUse[];
  dayUses: DayUse[];
  mayReadVars: boolean;
  problems: Problem[];
}

/** Automations that tick together mostly have the same trigger, which is then read once for all. */
const knownTriggers = new LRUCache<string, Trigger>({
  max: 500,
  maxSize: 200_000,
  sizeCalculation: (_trigger, text) => text.length,
});

/** What even a draft must be: a set of fields, within the limits. */
export function checkDraft(definition: unknown): Problem[] {
  if (!isObject(definition)) {
    const found = definition === null || definition === undefined ? "nothing" : quote(definition);
    return [errorAt([], "invalid_field", `Expected an automation with "name", "trigger" and "steps", not ${found}.`)];
  }
  if (Array.isArray(definition.steps) && definition.steps.length > LIMITS.steps) {
    const message = `There are ${formatCount(definition.steps.length)} steps, and the limit is ${LIMITS.steps}. Split the automation.`;
    return [errorAt(["steps"], "too_many_steps", message)];
  }
  try {
    assertWithinLimits(definition, LIMITS.automationBytes, "The automation");
    return checkEntries(definition, []);
  } catch (error) {
    if (error instanceof InvalidValue) return [errorAt([], error.code, error.message)];
    throw error;
  }
}

/** A list is read whole before its problems are counted, which for a very long one would hold up the timers. */
function checkEntries(value: Json, at: Path): Problem[] {
  if (!isContainer(value)) return [];
  const keys = Array.isArray(value) ? [...value.keys()] : Object.keys(value);
  if (keys.length <= LIMITS.entries)
    return keys.flatMap((key) => checkEntries((value as JsonObject)[key] as Json, [...at, key]));
  const [count, limit] = [keys.length, LIMITS.entries].map(formatCount);
  return [errorAt(at, "too_large", `There are ${count} entries here, and the limit is ${limit}. Split them up.`)];
}

/**
 * Finds every problem that publishing at `now` would report. Without an inventory, secrets, variables and
 * connections pass, and without day lists, regions and calendars do.
 */
export function checkAutomation(
  definition: unknown,
  now: Instant,
  inventory?: Inventory,
  dayLists: DayLists = NO_DAY_LISTS,
): Checked {
  const refused = checkDraft(definition);
  if (refused.length > 0) return { problems: refused };
  const written = definition as JsonObject;
  const parts = readParts(written);
  parts.trigger = withSchedule(parts.trigger, (each) => withDayLists(each, dayLists));
  const { trigger, flow, settings } = parts;
  const schedule = scheduleOfTrigger(trigger);
  const firstStart = (trigger?.type === "schedule" ? firstOccurrence(trigger, now) : null) ?? now;
  const problems = capProblems([
    ...parts.problems,
    ...(schedule ? checkSchedule(schedule, written.trigger as JsonObject, now) : []),
    ...checkDayUses(parts.dayUses, dayLists),
    ...checkOuterReferences(parts.outerExpressions),
    ...checkReferences(flow, parts.result?.expressions ?? []),
    ...checkCollectSteps(flow, trigger, settings, written.steps as JsonObject[]),
    ...(inventory ? checkUses(parts.uses, inventory) : []),
    ...checkLinks(flow, written, inventory?.hasPublicUrl),
    ...checkExpectedValues(allExpressions(parts), { trigger, variables: inventory?.variables }),
    ...(settings === undefined ? [] : checkTimeBudget(flow, settings.timeLimitMs)),
    ...(settings === undefined ? [] : checkFixedTimes(flow, settings.timeLimitMs, firstStart)),
  ]);
  return problems.some(isError) ? { problems } : { automation: assemble(parts), problems };
}

function allExpressions({ outerExpressions, flow, result }: Parts): PlacedExpression[] {
  const ofSteps = flow.nodes.flatMap(({ index, expressions }) =>
    expressions.map(({ path, expression }) => ({ path: ["steps", index, ...path], expression })),
  );
  return [...outerExpressions, ...ofSteps, ...(result?.expressions ?? [])];
}

/** Compiles a published definition. The checks of publishing are left out: a stricter release must still run it. */
export function loadAutomation(definition: JsonObject): Automation {
  return readStored(`a version of ${quote(definition.name)}`, () => {
    const parts = readParts(definition, knownTriggers);
    if (parts.problems.some(isError)) throw new InvalidInput(parts.problems);
    return assemble(parts);
  });
}

// With no step the outline would not be read, and so neither the name, on which jitter depends.
const ANY_STEP = { id: "any", type: "log", message: "" };

/** What publishing stores of a checked definition. It leaves out the steps, which are slow to compile. */
export function loadHead(definition: JsonObject): AutomationHead {
  const { trigger, settings, dayUses } = readParts({ ...definition, steps: [ANY_STEP] });
  return { trigger: trigger as Trigger, ...(settings as Settings), dayUses };
}

function assemble({ name, trigger, settings, flow, result, uses, dayUses, mayReadVars }: Parts): Automation {
  const firstStep = flow.nodes[0]?.id;
  const steps = linkSteps(flow, result);
  return {
    name,
    trigger,
    ...settings,
    firstStep,
    steps,
    result,
    uses,
    dayUses,
    mayReadVars,
    listensTo: typesListenedTo(settings as Settings, steps),
    collector: [...steps.values()].find((step) => collectsTrigger(step, trigger)),
  } as Automation;
}

export function readParts(definition: JsonObject, known?: typeof knownTriggers): Parts {
  const problems: Problem[] = [];
  const read = <Value>(
    schema: z.ZodType<Value> | undefined,
    written: Json | undefined,
    at: Path,
  ): Value | undefined => {
    const result = schema && validate(schema, written, at);
    for (const problem of result?.problems ?? []) problems.push(problem);
    return result?.value;
  };
  const { trigger: writtenTrigger, settings: writtenSettings = {}, steps: writtenSteps } = definition;

  const name = read(outlineSchema, definition, [])?.name;
  const triggerType = isObject(writtenTrigger)
    ? findType(TRIGGER_TYPES, writtenTrigger, ["trigger"], problems)
    : undefined;
  const triggerText = stringifyJson(writtenTrigger ?? null);
  const readTrigger = (): Trigger | undefined =>
    triggerType?.type === "schedule" && (writtenTrigger as JsonObject).keyed === true
      ? read(keyedTriggerSchema, writtenTrigger, ["trigger"]) && keyedTriggerOf(writtenTrigger as JsonObject)
      : read<Trigger>(triggerType?.schema, writtenTrigger, ["trigger"]);
  const trigger = known?.get(triggerText) ?? readTrigger();
  if (trigger) known?.set(triggerText, trigger);
  const settings = read(settingsSchema, writtenSettings ?? {}, ["settings"]);
  const steps = (Array.isArray(writtenSteps) ? writtenSteps : []).map((written, index): ReadStep => {
    const type = findType(STEP_TYPES, written, ["steps", index], problems);
    // More could not be shown, and finding them is slow.
    const reader = (): StepType | undefined => (problems.length > LIMITS.problems ? undefined : type);
    const definition = read(reader()?.schema, written, ["steps", index]);
    const expressions = definition?.expressions ?? reader()?.soundExpressions(written as JsonObject) ?? [];
    return { written, type, definition, expressions };
  });
  const template = definition.result === undefined ? undefined : read(anyValue, definition.result, ["result"]);
  const outerExpressions = expressionsIn({ trigger: trigger?.type === "event" ? trigger : null, settings });
  return {
    name,
    trigger: withSchedule(trigger, (each) => withJitterOf(each, name ?? "")),
    settings: settings && settingsOf(settings),
    outerExpressions,
    flow: readFlow(steps, problems),
    result: template === undefined ? undefined : { template, expressions: expressionsIn(template, ["result"]) },
    uses: usesIn(steps),
    dayUses: dayUsesIn(definition),
    // An expression anywhere in the file has to spell the word out.
    mayReadVars: JSON.stringify(definition).includes("vars"),
    problems,
  };
}

function findType<Type extends { type: string }>(
  types: readonly Type[],
  written: Json,
  at: Path,
  problems: Problem[],
): Type | undefined {
  if (!isObject(written)) {
    problems.push(errorAt(at, "invalid_field", `Expected a step with "id" and "type", not ${quote(written)}.`));
    return undefined;
  }
  const typed = typeof written.type === "string" ? written.type.trim().toLowerCase() : "";
  const found = types.find(({ type }) => type === typed);
  if (found) return found;
  const names = types.map(({ type }) => type);
  const message =
    written.type === undefined
      ? `The field "type" is missing. Use ${listWords(names, "or")}.`
      : `${quote(written.type)} is not a type of ${at[0] === "steps" ? "step" : "trigger"}. ${suggest(typed, names)}`;
  problems.push(errorAt([...at, "type"], "invalid_field", message));
  return undefined;
}
