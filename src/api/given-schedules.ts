// Takes a request's schedules apart into key, data and fields. The fields are checked later, with the defaults.
import { z } from "zod";
import { givenSubject } from "../core/event/subject.ts";
import type { JsonObject } from "../core/json.ts";
import { isDeeperThan, isObject } from "../core/json.ts";
import { stringifyJson } from "../core/json-text.ts";
import { formatBytes, formatCount, LIMITS } from "../core/limits.ts";
import type { Path } from "../core/problem.ts";
import { refuseAt } from "../core/problem.ts";
import { key, runData } from "../core/schema/fields.ts";
import { validOrThrow } from "../core/schema/validate.ts";
import { quote } from "../core/wording.ts";
import type { GivenSchedule } from "../engine/schedules/schedule-service.ts";

const content = z.looseObject({ data: runData.optional(), subject: givenSubject });
/** No URL can name these, so such a schedule could never be read or deleted. */
const keyInPath = key.refine((text) => text !== "." && text !== "..", 'A schedule\'s key cannot be "." or "..".');
const list = z.array(content.extend({ key: keyInPath })).min(1, "List at least one schedule.");
const wrapped = z.strictObject({ schedules: list });

export function readSchedule(key: string, body: unknown): GivenSchedule {
  return toGiven(key, validOrThrow(content, body), []);
}

export function readSchedules(body: unknown): GivenSchedule[] {
  const at = isObject(body) ? ["schedules"] : [];
  const written = isObject(body) ? body.schedules : body;
  if (Array.isArray(written) && written.length > LIMITS.schedulesPerRequest)
    refuseAt(at, "too_many_schedules", `Set at most ${formatCount(LIMITS.schedulesPerRequest)} schedules at once.`);
  const all = isObject(body) ? validOrThrow(wrapped, body).schedules : validOrThrow(list, body);
  const seen = new Set<string>();
  return all.map(({ key, ...rest }, index) => {
    if (seen.has(key))
      refuseAt([...at, index, "key"], "invalid_field", `The key ${quote(key)} is listed twice. Keep one.`);
    seen.add(key);
    return toGiven(key, rest, [...at, index]);
  });
}

/** Applications write null for what their user has not chosen. */
function toGiven(key: string, { data, subject, ...written }: z.output<typeof content>, at: Path): GivenSchedule {
  const fields = Object.fromEntries(Object.entries(written).filter(([, value]) => value !== null)) as JsonObject;
  if (isDeeperThan(fields, LIMITS.depth) || stringifyJson(fields).length > LIMITS.scheduleFieldBytes) {
    const message = `A schedule's fields, without "data", take at most ${formatBytes(LIMITS.scheduleFieldBytes)}. Put long lists of dates into a calendar.`;
    refuseAt(at, "too_large", message);
  }
  return { key, fields, data: data ?? {}, subject: subject ?? undefined, at };
}
