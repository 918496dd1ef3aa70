// An http step that fetches page after page. Each page is stored with the progress that it makes.

import { shortDigest } from "../digest.ts";
import type { Meter } from "../expression/meter.ts";
import type { JsonObject } from "../json.ts";
import { sizeOf } from "../json.ts";
import { formatCount, LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import type { ActionResult } from "../steps/action.ts";
import type { NextPage, Pages } from "../steps/http/pages.ts";
import { urlOfPage } from "../steps/http/pages.ts";
import { forgetEarlierAttempts, scopeOfAnswer } from "./answers.ts";
import type { Interpreter } from "./interpreter.ts";
import { assertListFits } from "./lists.ts";
import type { StepRecord } from "./run.ts";
import { isActive } from "./run.ts";

/** A longer circle of pages ends at the limit on pages. */
const REQUESTS_REMEMBERED = 250;

export interface Paging {
  fetched: number;
  count: number;
  size: number;
  next: NextPage;
  /** Digests of the latest URLs. */
  requested: string[];
  /** An upgrade has changed how pages are read, so a retry by hand begins at the first. */
  isOutdated?: true;
}

type Answer = Extract<ActionResult, { outcome: "succeeded" }>;

export function settlePage(interpreter: Interpreter, pages: Pages, answer: Answer): void {
  const error = interpreter.metered((meter) => takePage(interpreter, pages, answer, meter));
  if (error === undefined || !isActive(interpreter.run)) return;
  const page = (interpreter.record.paging?.fetched ?? 0) + 1;
  interpreter.failStep({ ...error, message: `Page ${formatCount(page)}: ${error.message}` }, answer.output);
}

/** It changes nothing before it has checked all, so that a retry fetches the same page again. */
function takePage(interpreter: Interpreter, pages: Pages, { output, supposed }: Answer, meter: Meter): void {
  const { run, record } = interpreter;
  const { position, paging } = record;
  const fetched = (paging?.fetched ?? 0) + 1;
  meter.allow(LIMITS.workPerItem + sizeOf(output));
  const scope = scopeOfAnswer(interpreter, "pages", output, meter);
  scope.variables.page = BigInt(fetched);
  const items = supposed === "none" ? [] : pages.itemsOf(scope);
  const from = paging?.count ?? 0;
  const [count, size] = [from + items.length, (paging?.size ?? 0) + sizeOf(items)];
  assertListFits(size, "The items");
  if (count > LIMITS.listItems) throw tooMany(LIMITS.listItems, "items");
  const next = supposed ? undefined : pages.nextAfter(output, items, scope);
  if (next && fetched === LIMITS.pages) throw tooMany(LIMITS.pages, "pages");
  const following = next && follow(record, next);

  if (items.length > 0) interpreter.parts.push({ position, from, items });
  record.output = null;
  if (following === undefined) {
    record.paging &&= undefined;
    record.list = { position, field: "items", count, size };
    interpreter.finishStep({ count: BigInt(count), pages: BigInt(fetched) });
    return;
  }
  record.paging = { ...paging, fetched, count, size, ...following };
  forgetEarlierAttempts(record);
  if (isActive(run)) interpreter.setStatus("queued");
}

function follow({ input, paging }: StepRecord, next: NextPage): Pick<Paging, "next" | "requested"> {
  const first = (input as JsonObject).url as string;
  // A relative URL counts from the page that gave it.
  const url = urlOfPage(paging && "url" in next ? urlOfPage(first, paging.next) : first, next);
  const earlier = paging?.requested ?? [digestOf(first)];
  if (earlier.includes(digestOf(url))) {
    const message =
      'The next request would repeat an earlier one. Check "while", and what the next request is made of.';
    throw new InvalidValue("repeated_page", message);
  }
  return { next: "url" in next ? { url } : next, requested: [...earlier, digestOf(url)].slice(-REQUESTS_REMEMBERED) };
}

function digestOf(url: string): string {
  return shortDigest(url, 14);
}

function tooMany(limit: number, what: string): InvalidValue {
  return new InvalidValue(
    "too_large",
    `There are more ${what} than the limit of ${formatCount(limit)}. Ask for fewer.`,
  );
}
