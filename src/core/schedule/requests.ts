// Work on schedules that a caller can make long, as plain JSON both ways, so that another thread can do it.

import type { PlainDayLists } from "../automation/check-request.ts";
import { dayListsFrom } from "../automation/check-request.ts";
import { checkDayUses, dayUsesIn } from "../days/day-lists.ts";
import { givenSubject } from "../event/subject.ts";
import type { JsonObject } from "../json.ts";
import { stringifyJson } from "../json-text.ts";
import { formatCount, LIMITS } from "../limits.ts";
import type { Path, Problem } from "../problem.ts";
import { InvalidInput, isError, nestProblem, refuseAt } from "../problem.ts";
import { readStored, runData } from "../schema/fields.ts";
import { validate, validOrThrow } from "../schema/validate.ts";
import type { Instant, Period } from "../time/units.ts";
import { checkSchedule } from "./check.ts";
import { ownFields, triggerFor, withJitterOfKey } from "./keyed.ts";
import { countOccurrences, occurrencesFrom } from "./occurrences.ts";
import type { Plan } from "./plan.ts";
import { planFrom } from "./plan.ts";
import type { Schedule } from "./schedule.ts";
import { scheduleSchema, timetableSignature, withDayLists } from "./schedule.ts";

interface Asked {
  /** With the calendars that the triggers name. */
  dayLists: PlainDayLists;
}

export interface PlansRequest extends Asked {
  automation: string;
  defaults: JsonObject;
  /** `at` is its place in the request. */
  schedules: { key: string; fields: JsonObject; at: Path }[];
  now: Instant;
}

export interface Planned extends Pick<Schedule, "description"> {
  plan: Plan;
  signature: string;
  timezone: string;
  problems: Problem[];
}

/** Checks and plans the schedules of some keys, or throws `InvalidInput` with the problems of all. */
export async function answerPlans({
  automation,
  defaults,
  schedules,
  now,
  dayLists,
}: PlansRequest): Promise<Planned[]> {
  const known = new Map<string, { schedule?: Schedule; problems: Problem[] }>();
  const [planned, refused]: [Planned[], Problem[]] = [[], []];
  for (const { key, fields, at } of schedules) {
    const text = stringifyJson(fields);
    if (!known.has(text)) known.set(text, await checkOwnFields(defaults, fields, now, dayLists));
    const { schedule, problems = [] } = known.get(text) ?? {};
    if (schedule === undefined) {
      if (refused.push(...problems.map((problem) => nestProblem(at, problem))) > LIMITS.problems) break;
      continue;
    }
    const { description, zone } = schedule;
    const plan = planFrom(withJitterOfKey(schedule, automation, key), now);
    planned.push({ plan, signature: timetableSignature(schedule), description, timezone: zone.name, problems });
  }
  if (refused.length > 0) throw new InvalidInput(refused);
  return planned;
}

/** These two are only there to be suggested for a misspelt field. */
const requestFields = ownFields.extend({ data: runData.optional(), subject: givenSubject });

async function checkOwnFields(
  defaults: JsonObject,
  fields: JsonObject,
  now: Instant,
  plain: PlainDayLists,
): Promise<{ schedule?: Schedule; problems: Problem[] }> {
  const own = validate(requestFields, fields);
  const trigger = triggerFor(defaults, fields);
  const { value, problems } = own.problems ? own : validate(scheduleSchema, trigger);
  if (value === undefined) return { problems };
  const dayLists = await dayListsFrom(plain, dayUsesIn({ trigger }));
  const schedule = withDayLists(value, dayLists);
  const found = [...checkDayUses(dayUsesIn({ trigger }), dayLists), ...checkSchedule(schedule, trigger, now)].map(
    (problem) => ({ ...problem, path: problem.path.replace(/^trigger\.?/, "") }),
  );
  return found.some(isError) ? { problems: found } : { schedule, problems: found };
}

async function storedSchedule(trigger: JsonObject, plain: PlainDayLists): Promise<Schedule> {
  const schedule = readStored("a schedule", () => validOrThrow(scheduleSchema, trigger));
  return withDayLists(schedule, await dayListsFrom(plain, dayUsesIn({ trigger })));
}

export interface OccurrencesRequest extends Asked, Period {
  trigger: JsonObject;
}

export async function answerOccurrences({ trigger, dayLists, from, to }: OccurrencesRequest): Promise<Instant[]> {
  const occurrences: Instant[] = [];
  for (const at of occurrencesFrom(await storedSchedule(trigger, dayLists), from)) {
    if (at >= to) break;
    if (occurrences.push(at) <= LIMITS.occurrences) continue;
    const message = `The period has more than ${formatCount(LIMITS.occurrences)} occurrences. Shorten it.`;
    refuseAt(["to"], "too_many_ticks", message);
  }
  return occurrences;
}

export interface CountsRequest extends Asked {
  triggers: JsonObject[];
  periods: Period[];
}

/** For each trigger, how many occurrences each period has. */
export async function answerCounts({ triggers, dayLists, periods }: CountsRequest): Promise<number[][]> {
  const counts: number[][] = [];
  for (const trigger of triggers) {
    const schedule = await storedSchedule(trigger, dayLists);
    counts.push(periods.map((period) => countOccurrences(schedule, period)));
  }
  return counts;
}
