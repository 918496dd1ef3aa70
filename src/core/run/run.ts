import type { Json } from "../json.ts";
import type { StepError } from "../steps/step.ts";
import type { Instant } from "../time/units.ts";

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
  /** The last event that was accepted before the run. Only later ones concern it. */
  after: number;
  /** The events that its waits have taken. */
  used: number[];
  cancelOn: string[];
  awaited: string[];
}

export interface Cancellation {
  reason: "operator" | "event" | "replaced";
  /** Of the event, or of the newer run. */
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
  /** When the window opens next, for a delay that woke outside it. */
  heldUntil?: Instant | undefined;
  /** The delay counted as past, and so the run did not go on by `next`. */
  isPast?: true;
  /** Why a delay's time moved. */
  reasons?: string[];
  listening?: Listening;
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
  /** The recipients who have the message, by their places in it. No later attempt writes to them. */
  reached?: number[];
  /** The variables as they were on entry, for an action whose expressions are evaluated later too. */
  vars?: Record<string, string>;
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
  inbox?: Inbox;
  /** True while it is queued behind another run with its key. */
  isHeld?: true | undefined;
  cancelledBy?: Cancellation | undefined;
}

export interface RunTrigger {
  type: "schedule" | "manual" | "event";
  data: Json;
  scheduledAt: Instant;
  event?: { type: string; id: string; seq: number };
  /** The automations whose runs led to this one through events, the first first. */
  lineage?: string[];
}

export interface Run {
  id: string;
  automation: string;
  /** Null in a preview. */
  version: number | null;
  key: string | null;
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
  return run.status === "waiting" ? (step?.heldUntil ?? step?.wakeAt ?? null) : null;
}

export function listeningOf({ status, progress }: Run): Listening | undefined {
  return status === "waiting" ? progress.step?.listening : undefined;
}

/** The next instant at which the run changes by itself. */
export function dueAtOf(run: Run): Instant | null {
  if (!isActive(run)) return run.leaseUntil;
  // One that was let go from its hold has yet to take its first step.
  if (run.progress.step === null && !run.progress.isHeld) return run.acceptedAt;
  return Math.min(run.deadline, wakeAtOf(run) ?? run.deadline, run.leaseUntil ?? run.deadline);
}

export function attemptInFlight({ leaseUntil, progress: { step } }: Run): AttemptRef | undefined {
  return leaseUntil === null || step === null ? undefined : { position: step.position, attempt: attemptsMade(step) };
}

export function attemptsMade({ attempts, attemptsDropped = 0 }: StepRecord): number {
  return attemptsDropped + attempts.length;
}

export function idempotencyKeyOf(run: Run, stepId: string): string {
  return `${run.id}:${stepId}`;
}

export function isInFlight(run: Run, ref: AttemptRef): boolean {
  const current = attemptInFlight(run);
  return current?.position === ref.position && current.attempt === ref.attempt;
}

/** How long after its occurrence a tick's run was accepted. */
export function startLatenessMs({ trigger, acceptedAt }: Run): number {
  return trigger.type === "schedule" ? acceptedAt - trigger.scheduledAt : 0;
}
