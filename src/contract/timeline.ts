// A subject's timeline and its erasure, as the server, the command line and the web app all give them.

import { formatCount } from "../core/limits.ts";
import { listWords, plural } from "../core/wording.ts";
import type { EntryView, ErasureView, SubjectView } from "./subjects.ts";
/** What has happened comes before what is planned, even if that is overdue. */
export function inTimeOrder(entries: EntryView[]): EntryView[] {
  const isPlanned = ({ status }: EntryView): number => Number(status === "planned");
  return [...new Map(entries.map((entry) => [entry.id, entry])).values()].sort(
    (one, other) => isPlanned(one) - isPlanned(other) || Date.parse(one.at) - Date.parse(other.at),
  );
}

/** All pages as one, or the first few. */
export async function wholeSubject(
  readPage: (query: { cursor: string | undefined }) => Promise<SubjectView>,
  mostPages: number = Number.POSITIVE_INFINITY,
): Promise<SubjectView> {
  const pages = [await readPage({ cursor: undefined })];
  for (let cursor = pages[0]?.next_cursor; cursor && pages.length < mostPages; cursor = pages.at(-1)?.next_cursor)
    pages.push(await readPage({ cursor }));
  const schedules = pages.flatMap((page) => page.schedules);
  return {
    ...(pages.at(-1) as SubjectView),
    timeline: inTimeOrder(pages.toReversed().flatMap(({ timeline }) => timeline)),
    runs: pages.flatMap(({ runs }) => runs),
    schedules: [...new Map(schedules.map((each) => [`${each.automation} ${each.key}`, each])).values()],
  };
}

export function erasureInWords({ cancelled, removed: { runs, events, schedules, posts } }: ErasureView): string {
  const counts = [
    plural(runs, "run"),
    plural(events, "event"),
    plural(schedules, "schedule"),
    plural(posts, "kept post"),
  ];
  return `Removed ${listWords(counts, "and")}.${cancelled > 0 ? ` Of the runs, ${formatCount(cancelled)} had to be cancelled.` : ""}`;
}

export const LEFT_BY_ERASURE = {
  parent_runs: "These runs called its runs or emitted its events, and their lists may still hold its data",
  other_runs: "These runs are not its own, but took its events or were called by its runs",
  shared_events: "Its runs used these events, which stay because others need them",
} as const;
