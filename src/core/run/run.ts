import type { Json } from "../json.ts";
import type { Addresses, LinkAnswer } from "../links/addresses.ts";
import type { Redirect } from "../steps/action.ts";
import type { StepError } from "../steps/step.ts";
import type { Instant } from "../time/units.ts";
import type { Tally } from "./children.ts";
import type { ListRef } from "./lists.ts";
import type { Paging } from "./paging.ts";

export const ACTIVE_STATUSES = ["queued", "running", "waiting"] as const;
export const FINAL_STATUSES = ["succeeded", "failed", "cancelled", "expired"] as const;
export const RUN_STATUSES = [...ACTIVE_STATUSES, ...FINAL_STATUSES] as const;
export const ATTEMPT_STATUSES = ["running", "succeeded", "failed", "interrupted"] as const;

export type FinalStatus = (typeof FINAL_STATUSES)[number];
export type RunStatus = (typeof RUN_STATUSES)[number];

export interface Attempt {
  status: (typeof ATTEMPT_STATUSES)[number];
  startedAt: Instant;
  finishedAt: Instant | null;
  error: StepError | null;
  /** It failed, but may have taken effect. */
  isOutcomeUnknown?: true;
  redirects?: Redirect[];
  /** How long a delay's window kept it from starting. */
  heldMs?: number;
}

/** What a wait is waiting for. */
export interface Listening {
  types: string[];
  key: string;
  /** The last event that it has looked at. */
  heardUpTo: number;
}

/** Only runs of a version with a wait or with `cancel_on` have one. */
export interface Inbox {
  /** The last event that was accepted before the run. Earlier ones concern it only if they occurred after its trigger. */
  after: number;
  /** If there may be such earlier ones: the last event that retention need not keep for its waits. */
  keepsAfter?: number | undefined;
  /** The events that its waits have taken. */
  used: number[];
  cancelOn: string[];
  awaited: string[];
  /** Those of the two lists above that its own links make. */
  linked?: string[] | undefined;
  /** By type: the last event that a finished collect step took. Later steps see none up to it. */
  collectedUpTo?: Record<string, number>;
  collector?: Collector | undefined;
}

/** The events that one collect step has taken so far. */
export interface Collection {
  list: ListRef;
  /** The highest number among them. */
  lastSeq: number;
  /** The ids of the first that runs have emitted, by which credentials are traced. */
  emitted?: string[];
}

/**
 * A step that collects its trigger's type does so from the run's start, and is handed each event that no other run
 * of the automation has taken. So it is known at once whether an event needs a run of its own.
 */
export interface Collector extends Collection {
  step: string;
  /** Empty once it is full. */
  types: string[];
  /** The last event that it was offered. */
  heardUpTo: number;
}

export interface Cancellation {
  reason: "operator" | "event" | "replaced" | "parent" | "erased";
  /** Of the event, of the newer run, or of the parent. */
  id: string | null;
}

/** What happened at one step of one run. */
export interface StepRecord {
  /** How many steps the run had entered before. */
  position: number;
  id: string;
  type: string;
  status: RunStatus;
  startedAt: Instant;
  /** When a delay ends, a wait times out or an action is tried again. */
  wakeAt: Instant | null;
  /** The wake time before an operator first moved it. */
  movedFrom?: Instant | null;
  /** When the window opens next, for a delay that woke outside it or an action that would start outside it. */
  heldUntil?: Instant | undefined;
  /** The delay or the action counted as past, and so the run did not go on by `next`. */
  isPast?: true;
  /** Why a delay's or an attempt's time moved, or why no more attempts are made. */
  reasons?: string[];
  listening?: Listening;
  collecting?: Omit<Collection, "list"> & { endsAt: Instant; quietMs?: number | undefined };
  finishedAt: Instant | null;
  /** Null if the step's fields could not be resolved. */
  input: Json;
  output: Json;
  error: StepError | null;
  attempts: Attempt[];
  /** Attempts from before an operator's retry do not count toward the limits. */
  attemptsForgiven?: number;
  /** A poll keeps only its latest attempts. */
  attemptsDropped?: number;
  pollEndsAt?: Instant;
  /** Since when a delay's window has kept the next attempt from starting. */
  heldSince?: Instant | undefined;
  /** When the action fails if its next attempt has not started. */
  giveUpAt?: Instant | undefined;
  /** The recipients who have the message, by their places in it. No later attempt writes to them. */
  reached?: number[];
  /** The variables as they were on entry, for an action whose expressions are evaluated later too. */
  vars?: Record<string, string>;
  /** For an action or a single call of an upgraded run: the version that its input is from, and that its attempts follow. */
  resolvedOn?: number | undefined;
  /** An upgrade has changed its content, and the step was entered again. */
  isSuperseded?: true;
  /** For an action with links or a topic. */
  addresses?: Addresses | undefined;
  /** The link that was used. It is not stored here, but added for a view. */
  answer?: LinkAnswer | undefined;
  paging?: Paging | undefined;
  calling?: { timeoutMs?: number | undefined; isTimedOut?: boolean };
  /** The part of its output that is stored beside the run. */
  list?: ListRef | undefined;
  /** A call's children so far. It is not stored here, but added for a view. */
  tally?: Tally;
}

/** The last delay, while its `window` and `not_after` still hold. */
export interface QuietHours {
  delay: string;
  /** The delay's. */
  input: Json;
  /** An operator has woken the run outside the window. */
  isOverruled: boolean;
  /** The run is on its way by `on_past`, where only the window holds. */
  isPast?: true;
  /** The first action after the delay has finished, and so they hold only for messages. */
  hasActed: boolean;
  /** The steps since the delay. */
  finished: string[];
}

/** All that a run needs to go on. Finished steps are history, and are never read to continue. */
export interface Progress {
  /** The step that the run is at, or stopped at. */
  step: StepRecord | null;
  /** Where to go when it is at none. */
  next: string;
  stepsEntered: number;
  /** Packed outputs by step id, each kept while a step that reads it may still come. */
  outputs: [string, Json][];
  workSpent: number;
  /** About how many characters its finished steps have. The engine counts them, to know what reading them costs. */
  historySize?: number;
  inbox?: Inbox;
  quietHours?: QuietHours | undefined;
  /** Finished steps that the way by an earlier delay's `on_past` could lead to again. The run ends there instead. */
  endsAt?: string[];
  /** True while it is queued behind another run with its key. */
  isHeld?: true | undefined;
  cancelledBy?: Cancellation | undefined;
  /** The automation's `result`, once the run has succeeded. */
  result?: Json;
  upgrades?: Upgrade[];
  /** Finished steps that an upgrade has put ahead of the run. It passes over them. */
  skips?: string[];
  /** The step whose content an upgrade has changed after it was attempted, and so has another idempotency key. */
  rekeyed?: { step: string; version: number };
}

export interface Upgrade {
  from: number;
  to: number;
  at: Instant;
  /** The step that the run was at, or about to enter. */
  step: string;
  /** How many steps it had entered. */
  position: number;
}

/** How many steps are in the run's history. The step that it is at, or stopped at, is not. */
export function stepsFinished({ step, stepsEntered }: Progress): number {
  return step?.position ?? stepsEntered;
}

export interface RunTrigger {
  type: "schedule" | "manual" | "event" | "call";
  data: Json;
  scheduledAt: Instant;
  event?: { type: string; id: string; seq: number; occurredAt?: Instant; isOfLink?: true };
  /** The automations whose runs led to this one through events and calls, the first first. */
  lineage?: string[];
  /** The run that was started again. The rest of the trigger is that run's, but for the type. */
  repeatOf?: string;
  /** The backfill that started it. Such a run stands outside `overlap`. */
  backfill?: string;
  /** For a keyed schedule's tick: that schedule's next occurrence. */
  nextAt?: Instant | null;
  parent?: CallRef & { index: number };
}

/** Names one call step of one run. */
export interface CallRef {
  runId: string;
  position: number;
}

export interface Run {
  id: string;
  automation: string;
  /** Null in a preview. */
  version: number | null;
  key: string | null;
  /** Whom it is about. */
  subject?: string | undefined;
  status: RunStatus;
  trigger: RunTrigger;
  acceptedAt: Instant;
  deadline: Instant;
  finishedAt: Instant | null;
  /** Set while an attempt is in flight, which can outlast a cancelled or expired run. */
  leaseUntil: Instant | null;
  error: StepError | null;
  progress: Progress;
}

/** Names one attempt, so that a result for any other is discarded. */
export interface AttemptRef {
  position: number;
  attempt: number;
}

export function isActive({ status }: { status: RunStatus }): boolean {
  return status === "queued" || status === "running" || status === "waiting";
}

export function wakeAtOf(run: Run): Instant | null {
  const { step } = run.progress;
  return run.status === "waiting" && !step?.calling?.isTimedOut ? (step?.heldUntil ?? step?.wakeAt ?? null) : null;
}

export function listeningOf({ status, progress }: Run): Listening | undefined {
  return status === "waiting" ? progress.step?.listening : undefined;
}

/** The types of event with the run's own key that concern it at any step. */
export function typesHeardThroughout({ progress: { inbox } }: Run): string[] {
  return inbox?.collector ? inbox.cancelOn.concat(inbox.collector.types) : (inbox?.cancelOn ?? []);
}

export function waitsForChildren({ status, progress }: Run): boolean {
  return status === "waiting" && progress.step?.calling !== undefined;
}

/** The next instant at which the run changes by itself. */
export function dueAtOf(run: Run): Instant | null {
  if (!isActive(run)) return run.leaseUntil;
  // It was let go from its hold, or has stopped between two steps to let other runs have a turn.
  if (run.progress.step === null && !run.progress.isHeld) return run.acceptedAt;
  const { deadline, leaseUntil, progress } = run;
  return Math.min(deadline, wakeAtOf(run) ?? deadline, leaseUntil ?? deadline, progress.step?.giveUpAt ?? deadline);
}

export function attemptInFlight({ leaseUntil, progress: { step } }: Run): AttemptRef | undefined {
  return leaseUntil === null || step === null ? undefined : { position: step.position, attempt: attemptsMade(step) };
}

export function attemptsMade({ attempts, attemptsDropped = 0 }: StepRecord): number {
  return attemptsDropped + attempts.length;
}

export function idempotencyKeyOf(run: Run, stepId: string): string {
  const { rekeyed } = run.progress;
  return rekeyed?.step === stepId ? `${run.id}:${stepId}.v${rekeyed.version}` : `${run.id}:${stepId}`;
}

export function isInFlight(run: Run, ref: AttemptRef): boolean {
  const current = attemptInFlight(run);
  return current?.position === ref.position && current.attempt === ref.attempt;
}

export function isLiveTick({ type, backfill }: RunTrigger): boolean {
  return type === "schedule" && backfill === undefined;
}

/** How long after its occurrence a tick's run was accepted. */
export function startLatenessMs({ trigger, acceptedAt }: Run): number {
  return isLiveTick(trigger) ? acceptedAt - trigger.scheduledAt : 0;
}
