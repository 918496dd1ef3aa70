import type { RunSummaryView } from "../../core/run/view.ts";
import { listWords, shorten } from "../../core/wording.ts";
import type { Line } from "../output.ts";
import { statusSpan } from "./status.ts";
import { fromNow, secondIn, timeBetween } from "./times.ts";

const LONGEST_ERROR = 100;

/** What the status alone does not say. */
export function runDetail({ waiting, error, accepted_at, finished_at, is_held, cancelled_by }: RunSummaryView): string {
  if (is_held) return "behind another run with its key";
  if (cancelled_by) return cancellation(cancelled_by);
  if (waiting?.reason === "children") return `at ${waiting.step}, for the runs that it has called`;
  if (waiting?.events) {
    const [what, end] = waiting.reason === "collect" ? ["collecting", "ends"] : ["for", "times out"];
    return `at ${waiting.step}, ${what} ${listWords(waiting.events, "or")}; ${waiting.will_expire ? "expires" : end} ${fromNow(waiting.until)}`;
  }
  if (waiting) {
    const what = waiting.will_expire
      ? "expires"
      : waiting.reason === "retry"
        ? "tries again"
        : waiting.reason === "poll"
          ? "asks again"
          : "wakes";
    return `at ${waiting.step}, ${what} ${fromNow(waiting.until)}`;
  }
  if (error) return shorten(error.message, LONGEST_ERROR);
  return finished_at === null ? "" : `after ${timeBetween(accepted_at, finished_at)}`;
}

/** One line on how a run stands, after `what` was done to it. */
export function runChanged(what: string, run: RunSummaryView): Line {
  const detail = run.waiting ? ` ${runDetail(run)} (${secondIn(null, run.waiting.until)})` : "";
  const cause = run.status === "failed" && run.error ? ` ${run.error.message}` : "";
  const status = run.finished_at === null ? "It is " : "It has ended as ";
  return [`${what} ${run.id} of ${run.automation}. ${status}`, statusSpan(run.status), `${detail}.${cause}`];
}

export function cancellation({ reason, id }: NonNullable<RunSummaryView["cancelled_by"]>): string {
  if (reason === "operator") return "by an operator";
  if (reason === "erased") return "as its subject is being erased";
  if (reason === "parent") return `by its parent ${id}`;
  return reason === "event" ? `by the event ${id}` : `replaced by ${id ?? "a newer run"}`;
}
