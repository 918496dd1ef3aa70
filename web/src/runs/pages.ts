// How far a step that fetches page after page has come.

import { isObject } from "../../../src/core/json.ts";
import type { StepView } from "../../../src/core/run/view.ts";
import { plural } from "../../../src/core/wording.ts";

export function fetchedInWords({ items, pages }: NonNullable<StepView["fetched"]>): string {
  return `${plural(items, "item")} in ${plural(pages, "page")}`;
}

/** Undefined for any other step, and until the first page is there. */
export function pagesTaken({ type, fetched, output }: StepView): number | undefined {
  const pages = fetched?.pages ?? (type === "http" && isObject(output) ? output.pages : undefined);
  return typeof pages === "number" ? pages : undefined;
}

/** The page that each attempt asked for. They are counted from the end, since only the last attempts are kept. */
export function pagesOfAttempts(step: StepView): number[] | undefined {
  const taken = pagesTaken(step);
  if (taken === undefined) return undefined;
  const { attempts, status } = step;
  // The last answer of a step that failed was not taken, even if it came.
  const wasTaken = attempts.map(
    (attempt, index) => attempt.status === "succeeded" && !(status === "failed" && index === attempts.length - 1),
  );
  const pages = attempts.map((_, index) => taken + 1 - wasTaken.slice(index).filter(Boolean).length);
  // An operator's retry of such an answer upsets the count.
  return pages.every((page) => page > 0) ? pages : undefined;
}
