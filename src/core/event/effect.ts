/** What an event can do to a run or an automation, or why it does nothing there, in words. */
export const EFFECTS = {
  cancelled: "cancelled a run",
  woke: "woke a run",
  collected: "was collected by a run",
  started: "started a run",
  replaced: "replaced a run",
  filtered: "did not pass the condition",
  too_late: "came after the wait's timeout",
  paused: "started nothing, because the automation was paused",
  overlap: "started nothing, because a run with its key was active",
  too_deep: "left a failed run, because the chain of runs behind it is too long",
  own_alert: "started nothing, because it tells of this automation's own run",
  outdated: "did nothing, because an event that occurred later had overtaken it",
  error: "could not be handled",
} as const;

/** In place of the words for `started`, when the effect has a reason as its detail. */
export const FAILED_START = "started a run that failed before its first step";

export type EffectOutcome = keyof typeof EFFECTS;

/** The outcomes by which an event has to do with the run that they name. By the others, the run has only passed over it. */
export const USES: EffectOutcome[] = [
  "started",
  "too_deep",
  "woke",
  "collected",
  "cancelled",
  "replaced",
  "overlap",
  "too_late",
];
