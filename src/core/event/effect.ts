/** What an event can do to a run or an automation, or why it does nothing there, in words. */
export const EFFECTS = {
  cancelled: "cancelled a run",
  woke: "woke a run",
  started: "started a run",
  filtered: "did not pass the condition",
  too_late: "came after the wait's timeout",
  paused: "started nothing, because the automation was paused",
  overlap: "started nothing, because a run with its key was active",
  too_deep: "started nothing, because the chain of runs behind it is too long",
  own_alert: "started nothing, because it tells of this automation's own run",
  outdated: "was not replayed, because a later event had cancelled or replaced it",
  error: "could not be handled",
} as const;

export type EffectOutcome = keyof typeof EFFECTS;
