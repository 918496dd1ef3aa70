// Compares the fixed waiting along paths with the time limit. Paths can be exponentially many, so
// each step keeps only the shortest and the longest way to it.
import { errorAt, type Problem, warningAt } from "../problem.ts";
import { durationInWords, formatDuration } from "../time/duration.ts";
import { DAY, HOUR, type Instant } from "../time/units.ts";
import { listWords } from "../wording.ts";
import type { Flow, FlowNode } from "./flow.ts";
import { LONGEST_TIME_LIMIT_MS } from "./settings.ts";

/** A way through the flow, as its fixed delays from the last to the first. */
interface Way {
  totalMs: number;
  last?: { node: FlowNode; waitMs: number; earlier: Way };
}

interface Extremes {
  shortest: Way;
  longest: Way;
}

const MOST_NAMED = 20;

export function checkTimeBudget({ order }: Flow, limitMs: number): Problem[] {
  const [first] = order;
  if (first === undefined) return [];
  const start: Way = { totalMs: 0 };
  const waysTo = new Map<FlowNode | null, Extremes>([[first, { shortest: start, longest: start }]]);
  for (const node of order) {
    const arriving = waysTo.get(node) as Extremes;
    for (const { to, waitMs = node.definition?.fixedWaitMs } of node.exits) {
      const leaving = {
        shortest: through(node, waitMs, arriving.shortest),
        longest: through(node, waitMs, arriving.longest),
      };
      waysTo.set(to, widest(waysTo.get(to) ?? leaving, leaving));
    }
  }

  const { shortest, longest } = waysTo.get(null) as Extremes;
  const limit = `the time limit of ${durationInWords(limitMs)}`;
  if (shortest.totalMs >= limitMs) {
    const which = shortest.totalMs === longest.totalMs ? "Every run" : "Even on the shortest path, a run";
    const message = `${which} would expire: ${describe(shortest)}, which reaches ${limit}. ${fixFor(shortest)}`;
    return [errorAt(pathOf(shortest), "exceeds_time_limit", message)];
  }
  if (longest.totalMs >= limitMs) {
    const message = `A run expires on some paths: ${describe(longest)}, which reaches ${limit}. ${fixFor(longest)}`;
    return [warningAt(pathOf(longest), "may_exceed_time_limit", message)];
  }
  const waitBefore = (node: FlowNode): Way => (waysTo.get(node) as Extremes).longest;
  const hurried = order.find((node) => node.definition?.action && limitMs - waitBefore(node).totalMs < HOUR);
  if (limitMs <= DAY || hurried === undefined) return [];
  const way = waitBefore(hurried);
  const left = `${durationInWords(limitMs - way.totalMs)} of ${limit}`;
  const message = `Only ${left} may be left for "${hurried.id}" and its retries: ${describe(way)}. ${fixFor(way)}`;
  return [warningAt(["steps", hurried.index], "may_exceed_time_limit", message)];
}

/** For a run that starts at `start`, the earliest that there can be. */
export function checkFixedTimes({ order }: Flow, limitMs: number, start: Instant): Problem[] {
  return order.flatMap(({ id, index, definition }) => {
    const totalMs = (definition?.fixedWakeAt ?? start) - start;
    if (totalMs < limitMs) return [];
    const wait = `would wait ${durationInWords(totalMs, 2)} at "${id}", and expire at the time limit of ${durationInWords(limitMs)}`;
    return warningAt(
      ["steps", index, "until"],
      "may_exceed_time_limit",
      `The earliest run ${wait}. ${fixFor({ totalMs })}`,
    );
  });
}

/** Worded for a form as well as a file, and offers a higher limit only where one would help. */
function fixFor({ totalMs }: Way): string {
  const longest = durationInWords(LONGEST_TIME_LIMIT_MS);
  return totalMs + HOUR > LONGEST_TIME_LIMIT_MS
    ? `Shorten the waiting: no run can last longer than ${longest}.`
    : `Shorten the waiting, or raise the time limit in the automation's settings (time_limit), up to ${longest}.`;
}

function through(node: FlowNode, waitMs: number | undefined, earlier: Way): Way {
  return waitMs ? { totalMs: earlier.totalMs + waitMs, last: { node, waitMs, earlier } } : earlier;
}

function widest(a: Extremes, b: Extremes): Extremes {
  return {
    shortest: b.shortest.totalMs < a.shortest.totalMs ? b.shortest : a.shortest,
    longest: b.longest.totalMs > a.longest.totalMs ? b.longest : a.longest,
  };
}

function pathOf({ last }: Way): PropertyKey[] {
  return last ? ["steps", last.node.index, last.node.definition?.type === "wait" ? "timeout" : "for"] : ["steps"];
}

function describe(way: Way): string {
  const delays: string[] = [];
  for (let { last } = way; last; last = last.earlier.last) {
    delays.unshift(`"${last.node.id}" (${formatDuration(last.waitMs)})`);
  }
  const others = delays.length > MOST_NAMED ? [`${delays.length - MOST_NAMED} more`] : [];
  const named = listWords([...delays.slice(0, MOST_NAMED), ...others]);
  return `${named} ${delays.length > 1 ? "add up to" : "waits"} ${durationInWords(way.totalMs)}`;
}
