// The entries of a subject's timeline. They are made from views, and so are masked as those are.

import type { EventView } from "../contract/events.ts";
import type { EntryView, SubjectView } from "../contract/subjects.ts";
import type { Json } from "../core/json.ts";
import type { RunSummaryView, RunView, StepView } from "../core/run/view.ts";
import { findStepType } from "../core/steps/step-types.ts";
import { whySkipped } from "../core/topics/skipping.ts";
import { listWords } from "../core/wording.ts";
import type { StoredRun } from "../store/runs.ts";

type Entry = Pick<EntryView, "id" | "at" | "kind" | "status" | "summary"> & Partial<EntryView>;

const NOTHING = { note: null, automation: null, run_id: null, step: null, event_id: null };

function entry({ id, at, kind, status, summary, fields = {}, content = {}, ...rest }: Entry): EntryView {
  return { id, at, kind, status, summary, ...NOTHING, ...rest, fields, content };
}

export function entryOfEvent({
  id,
  type,
  key,
  data,
  accepted_at: at,
}: Pick<EventView, "id" | "type" | "key" | "data" | "accepted_at">): EntryView {
  const fields = key === null ? {} : { key };
  return entry({
    id: `event ${id}`,
    at,
    kind: "event",
    status: "done",
    summary: type,
    event_id: id,
    fields,
    content: { data },
  });
}

export function entriesOfSchedule({
  automation,
  key,
  next_occurrence: at,
}: SubjectView["schedules"][number]): EntryView[] {
  const summary = `Its schedule starts ${automation}`;
  return at === null
    ? []
    : [
        entry({
          id: `tick ${automation} ${key}`,
          at,
          kind: "tick",
          status: "planned",
          summary,
          automation,
          fields: { key },
        }),
      ];
}

/** What the run has done so far. `steps` has all of them. */
export function entriesOfRun(run: RunView, steps: StepView[]): EntryView[] {
  const { id, automation, key, status, accepted_at, finished_at, error } = run;
  const own = { automation, run_id: id };
  const fields = key === null ? {} : { key };
  const entries = [
    entry({
      id: `start ${id}`,
      at: accepted_at,
      kind: "start",
      status: "done",
      summary: `${automation} started`,
      fields,
      ...own,
    }),
  ];
  for (const step of steps) {
    const [sending, attempt] = [sendingOf(step), step.attempts.at(-1)];
    const reason = whySkipped(step);
    if (sending && reason)
      entries.push(
        entry({
          id: `${id} ${step.id}`,
          at: step.finished_at ?? step.started_at,
          status: "skipped",
          note: `Not sent, because ${reason}.`,
          ...own,
          ...sending,
        }),
      );
    // One that is to be tried again belongs to the plan.
    if (!sending || reason || !attempt || (step.finished_at === null && attempt.status !== "running")) continue;
    const outcome = attempt.status === "succeeded" ? "done" : attempt.status === "running" ? "sending" : "failed";
    const doubt =
      attempt.status === "interrupted" || attempt.is_outcome_unknown ? "It may have arrived all the same." : "";
    const note = outcome === "failed" ? `${attempt.error?.message ?? ""} ${doubt}`.trim() : null;
    entries.push(
      entry({
        id: `${id} ${step.id}`,
        at: attempt.finished_at ?? attempt.started_at,
        status: outcome,
        note,
        ...own,
        ...sending,
      }),
    );
  }
  if (finished_at === null || status === "succeeded") return entries;
  const summary = `${automation} ${status === "cancelled" ? "was cancelled" : status}`;
  const outcome = status === "cancelled" ? "done" : "failed";
  return [
    ...entries,
    entry({
      id: `end ${id}`,
      at: finished_at,
      kind: "end",
      status: outcome,
      summary,
      note: error?.message ?? null,
      ...own,
    }),
  ];
}

/** What a run is going to send, and its end. `planned` is its preview, or that of a child which it has yet to start. */
export function entriesOfPlan(run: StoredRun, planned: RunSummaryView, steps: StepView[]): EntryView[] {
  const isOwn = planned.id === run.id;
  const own = { automation: planned.automation, run_id: run.id, status: "planned" as const };
  const id = isOwn ? run.id : `${run.id} ${planned.id}`;
  const unless = new Set(run.progress.inbox?.cancelOn);
  const note = (more = ""): string | null =>
    [
      run.progress.isHeld ? "At the earliest, since it waits behind another run with its key." : "",
      unless.size > 0 ? `Unless ${listWords([...unless], "or")} comes first.` : "",
      more,
    ]
      .filter(Boolean)
      .join(" ") || null;
  const entries: EntryView[] = [];
  let supposed = "";
  for (const step of steps) {
    if (step.type === "wait" && step.input !== null && step.output === null)
      for (const type of (step.input as { event: string[] }).event) unless.add(type);
    const [sending, attempt] = [sendingOf(step), step.attempts.at(-1)];
    if (!sending || step.is_past || attempt?.status !== "succeeded") continue;
    const isUnderWay = isOwn && run.leaseUntil !== null && step.id === run.progress.step?.id;
    if (!isUnderWay)
      entries.push(entry({ id: `${id} ${step.id}`, at: attempt.started_at, note: note(supposed), ...own, ...sending }));
    if (sending.kind === "request") supposed = `The real answer to ${step.id} may change this.`;
  }
  const { automation, status, error, finished_at } = planned;
  // A step that reads an answer fails on the empty one that a preview supposes.
  const isUnknown = status === "failed" && supposed !== "";
  const end = isUnknown
    ? "goes on in a way that cannot be foreseen"
    : status === "failed"
      ? "fails"
      : status === "expired"
        ? "expires"
        : "ends";
  const why = isUnknown ? "That depends on an answer that it has yet to get." : error?.message;
  if (isOwn || error)
    entries.push(
      entry({
        id: `end ${id}`,
        at: finished_at as string,
        kind: "end",
        summary: `${automation} ${end}`,
        note: note(why),
        ...own,
      }),
    );
  return entries;
}

export function entryOfNoPlan({ id, automation }: StoredRun, at: string, note: string): EntryView {
  const summary = `${automation} goes on in a way that cannot be foreseen`;
  return entry({ id: `end ${id}`, at, kind: "end", status: "planned", summary, note, automation, run_id: id });
}

function sendingOf({
  id: step,
  type,
  input,
}: StepView): Pick<EntryView, "kind" | "summary" | "step" | "fields" | "content"> | undefined {
  const action = findStepType(type)?.action;
  if (!action || input === null) return undefined;
  const { what, brief = what, fields: own, content, attachments } = action.describe(input as Json);
  const fields = attachments?.length ? { ...own, attachments: attachments.map(({ name }) => name) } : own;
  return { kind: action.isMessage ? "message" : "request", summary: brief, step, fields, content };
}
