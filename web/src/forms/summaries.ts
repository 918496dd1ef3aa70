// A step or a trigger in a few words. Each takes fields as they were written, which may be wrong.
import { isObject, type Json, type JsonObject } from "../../../src/core/json.ts";
import { keyedTriggerOf, keyedTriggerSchema } from "../../../src/core/schedule/keyed.ts";
import { scheduleSchema } from "../../../src/core/schedule/schedule.ts";
import { hasTime } from "../../../src/core/steps/time-fields.ts";
import { durationInWords, parseSignedDuration } from "../../../src/core/time/duration.ts";
import { listWords, plural } from "../../../src/core/wording.ts";
import { readSameTime } from "./delay/same-time.ts";
import { asList, asText, asWord, attempt } from "./written.ts";

/** Shows "{{ trigger.data.name }}" as "‹name›". */
export function withFieldNames(value: Json | undefined): string {
  return asText(value).replace(/\{\{(.*?)\}\}/gs, (_whole, source: string) => {
    const expression = source.trim();
    return `‹${/^[\w.]+$/.test(expression) ? expression.replace(/^(trigger\.data|trigger|steps|vars)\./, "") : expression}›`;
  });
}

function lengthInWords(value: Json | undefined): string {
  return attempt(() => durationInWords(parseSignedDuration(value))) ?? withFieldNames(value);
}

function eventsInWords(value: Json | undefined): string {
  return listWords(asList(value).map(asText), "or") || "an event";
}

export function triggerSummary(trigger: Json | undefined): string {
  const type = isObject(trigger) ? asWord(trigger.type) : "";
  if (type === "manual") return "Started by hand or through the API";
  if (type === "event") return `When ${eventsInWords((trigger as JsonObject).event)} arrives`;
  if (type === "schedule" && (trigger as JsonObject).keyed === true)
    return keyedTriggerSchema.safeParse(trigger).success
      ? keyedTriggerOf(trigger as JsonObject).description
      : "An unfinished schedule";
  if (type === "schedule") return scheduleSchema.safeParse(trigger).data?.description ?? "An unfinished schedule";
  return "Choose what starts it";
}

export function delaySummary(step: JsonObject): string {
  if (!isObject(step.window)) return timeSummary(step);
  const { from = "00:00", to = "24:00" } = step.window;
  const hours =
    step.window.from || step.window.to ? `between ${withFieldNames(from)} and ${withFieldNames(to)}` : "on an open day";
  return step.for === undefined && step.until === undefined ? `Goes on ${hours}` : `${timeSummary(step)}, ${hours}`;
}

function timeSummary(step: JsonObject): string {
  if (step.for !== undefined) return step.for === "" ? "Choose how long" : `For ${lengthInWords(step.for)}`;
  if (!step.until) return "Choose until when";
  const sameTime = readSameTime(step);
  if (sameTime) {
    const { amount, unit, isBefore, time } = sameTime;
    return `Until ${plural(Number(amount), unit)} ${isBefore ? "before" : "after"} ${withFieldNames(time)}, same local time`;
  }
  const side = asText(step.offset).trim().startsWith("-") ? "before" : "after";
  return `Until ${step.offset ? `${lengthInWords(step.offset)} ${side} ` : ""}${withFieldNames(step.until)}`;
}

export function waitSummary({ event, timeout }: JsonObject): string {
  return `For ${eventsInWords(event)}${timeout ? `, at most ${lengthInWords(timeout)}` : ""}`;
}

export function collectSummary(step: JsonObject): string {
  const { event, quiet, max } = step;
  const ends = [
    hasTime(step) &&
      delaySummary(step)
        .replace(/^Goes on/, "Until")
        .replace(/^\w/, (letter) => letter.toLowerCase()),
    quiet && `until ${lengthInWords(quiet)} of quiet`,
    max && `up to ${asText(max)}`,
  ].filter((end) => typeof end === "string" && end !== "");
  return [listWords(asList(event).map(asText)) || "Choose an event", ...ends].join(", ");
}

export function branchSummary(step: JsonObject): string {
  const [first, ...others] = asList(step.cases);
  if (others.length > 0) return plural(others.length + 1, "case");
  return isObject(first) && first.when ? `If ${asText(first.when)}` : "Choose a condition";
}

export function setSummary({ values }: JsonObject): string {
  return listWords(isObject(values) ? Object.keys(values) : []) || "No values yet";
}

export function messageSummary({ message }: JsonObject): string {
  return withFieldNames(message) || "No message yet";
}

export function emitSummary({ event, each }: JsonObject): string {
  if (!event) return "Choose an event";
  return withFieldNames(event) + (each ? ` for each of ${withFieldNames(each)}` : "");
}

export function callSummary({ automation, each, wait, timeout }: JsonObject): string {
  if (!automation) return "Choose an automation";
  const items = Array.isArray(each) ? plural(each.length, "item") : withFieldNames(each);
  const waiting = wait === false ? ", without waiting" : timeout ? `, at most ${lengthInWords(timeout)}` : "";
  return `Run ${asText(automation)}${items && ` for each of ${items}`}${waiting}`;
}

export function httpSummary({ url, method, json, form, body, pages, connection }: JsonObject): string {
  if (!url) return "Choose an address";
  const usual = [json, form, body].some((content) => content !== undefined) ? "POST" : "GET";
  const address = `${asText(connection)} ${withFieldNames(url).replace(/^https?:\/\//, "")}`.trim();
  const request = `${asText(method).toUpperCase() || usual} ${address}`;
  return pages === undefined ? request : `All pages of ${request}`;
}

export function recipientSummary({ to }: JsonObject): string {
  return to ? `To ${listWords(asList(to).map(withFieldNames))}` : "Choose a recipient";
}
