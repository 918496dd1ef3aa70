import type { Automation } from "../automation/automation.ts";
import type { DayLists } from "../days/day-lists.ts";
import type { AcceptedEvent, EventContent } from "../event/event.ts";
import { occurredAfter, occurrenceOf } from "../event/order.ts";
import { type Opening, offerTo } from "../event/trigger.ts";
import type { Json } from "../json.ts";
import { isObject } from "../json.ts";
import { stringifyJson } from "../json-text.ts";
import { LIMITS } from "../limits.ts";
import { SAMPLE_PUBLIC_URL } from "../links/addresses.ts";
import { eventKeyOf } from "../links/event-key.ts";
import type { ActionResult } from "../steps/action.ts";
import type { CallItem, Calling } from "../steps/call.ts";
import { END } from "../steps/step.ts";
import type { Instant } from "../time/units.ts";
import type { Tally } from "./children.ts";
import { collectingKeyOf, isCollecting } from "./collecting.ts";
import type { RunContext } from "./context.ts";
import { isReplacedBy, judgeForCancel } from "./event-matching.ts";
import type { ListReader, ListRef } from "./lists.ts";
import { withItems } from "./lists.ts";
import { newRun } from "./opening.ts";
import { SupposedCall } from "./rehearse-call.ts";
import type { CallRef } from "./run.ts";
import { attemptInFlight, dueAtOf, isActive, listeningOf, type Run, type StepRecord, waitsForChildren } from "./run.ts";
import { withOwnSubject } from "./subject.ts";
import { type RunInput, transition } from "./transition.ts";
import type { Vars } from "./variables.ts";

const BEYOND_ALL_EVENTS = 2 ** 52;

export interface SupposedEvent extends EventContent {
  at: Instant;
  id?: string | undefined;
}

export interface Rehearsal {
  at: Instant;
  /** Of the trigger event. Default: `at`. */
  occurredAt?: Instant | undefined;
  data?: Json | undefined;
  key?: string | undefined;
  subject?: string | undefined;
  vars?: Vars | undefined;
  dayLists?: DayLists | undefined;
  publicUrl?: string | undefined;
  /** What actions are supposed to give, by step id. */
  results?: Map<string, Json> | undefined;
  /** One at the run's own start counts as after it. */
  events?: SupposedEvent[] | undefined;
  /** The automations that it may call, by name. Their actions' results go by "name.step". */
  called?: Map<string, Automation> | undefined;
  /** For a test: the run has this id, and is left active once its attempt at this step has begun. */
  stop?: { step: string; runId: string } | undefined;
  /** Messages that are skipped, each named by `messageName`. */
  optedOut?: string[] | undefined;
  /** A real run to go on with, in place of a new one. */
  from?: Standing | undefined;
}

/** An active run, with what is stored beside it. */
export interface Standing {
  run: Run;
  /** The stored events that its waits may take, in their order. */
  events: AcceptedEvent[];
  /** By position. */
  lists: [number, Json[]][];
  /** For a call that is under way: how many items have had their turn, and how the children end that are known. */
  called?: { count: number; children: Run[] } | undefined;
}

/** A child, or a child's child. */
export interface RehearsedChild extends Pick<Rehearsed, "run" | "history"> {
  /** The id of the step that called it. */
  step: string;
}

/** Where a child's rehearsal stands among those of one preview. */
interface Descent {
  id: string;
  parent: CallRef & { index: number };
  children: RehearsedChild[];
}

export interface Rehearsed {
  run: Run;
  history: StepRecord[];
  /** An event that came before the trigger event and occurred after it, so that a server would start no run. */
  outdatedBy: AcceptedEvent | undefined;
  /** The events on which a `where` of a wait or of `cancel_on` failed. */
  errors: { event: AcceptedEvent; detail: string }[];
  /** Each comes before its own children. */
  children: RehearsedChild[];
}

/** Takes a run to its end on a simulated clock. Actions take no time, and back-offs have no jitter. */
export function rehearse(automation: Automation, rehearsal: Rehearsal, descent?: Descent): Rehearsed {
  const { at, vars = {}, results, dayLists, publicUrl = SAMPLE_PUBLIC_URL, from: standing } = rehearsal;
  const supposed = withoutRepeats(rehearsal.events ?? []);
  const coming = supposed.filter((event) => event.at >= at);
  const accepted = supposed.filter((event) => event.at < at).map((event, index) => asAccepted(event, index + 1));
  const history: StepRecord[] = [];
  const errors: Rehearsed["errors"] = [];
  const children = descent?.children ?? [];
  const lists = new Map<number, Json[]>(standing?.lists);
  const tallies = new Map<number, Tally>();
  const readList: ListReader = (_runId, { position }) => lists.get(position) ?? [];
  const context: RunContext = { automation, vars, dayLists, now: at, readList, publicUrl };
  const first = supposedEvent(automation, rehearsal, accepted.length + 1);
  const opening: Opening = descent
    ? { key: first.key, trigger: { type: "call", data: first.data, scheduledAt: at, parent: descent.parent } }
    : supposedOpening(automation, first, vars);
  let call: SupposedCall | undefined;
  let run =
    standing?.run ??
    newRun(
      {
        id: descent?.id ?? rehearsal.stop?.runId ?? "run_preview",
        version: null,
        ...withOwnSubject({ ...opening, subject: rehearsal.subject }, context),
        afterEvent: first.seq,
      },
      context,
    );

  // An event without a key can only have reached a run through one of its links.
  const keyOf = ({ key, type }: AcceptedEvent): string | null =>
    key ?? (run.progress.inbox?.linked?.includes(type) ? eventKeyOf(run) : null);
  const resultOf = (id: string): Json | undefined => results?.get(descent ? `${automation.name}.${id}` : id);
  const cancels = (event: AcceptedEvent): boolean => {
    if (keyOf(event) !== eventKeyOf(run) || keyOf(event) === null) return false;
    const verdict = judgeForCancel(run, event, context);
    if (verdict.outcome === "error") errors.push({ event, detail: verdict.detail });
    return verdict.outcome === "passed";
  };
  const outdatedBy = accepted.find(
    (event) => occurredAfter(event, run.trigger.event) && (cancels(event) || isReplacedBy(run, event, context)),
  );
  accepted.push(...(standing?.events ?? [first]));
  // A real run has heard of events that are not given, and what it emits comes after those too.
  let lastSeq = standing ? BEYOND_ALL_EVENTS : first.seq;
  const apply = (input: RunInput): void => {
    const changed = transition(run, input, context);
    run = changed.run;
    history.push(...changed.finished);
    for (const { position, items } of changed.parts) {
      const list = lists.get(position) ?? [];
      for (const item of items) list.push(item);
      lists.set(position, list);
    }
    for (const { event, verdict } of changed.verdicts)
      if (verdict.outcome === "error") errors.push({ event, detail: verdict.detail });
    coming.unshift(...changed.emitted.map((event) => ({ ...event, at: context.now })));
    const listening = listeningOf(run);
    if (listening === undefined || (input.type === "events" && changed.finished.length === 0)) return;
    const { types, key, heardUpTo } = listening;
    const events = accepted.filter(
      (event) => event.seq > heardUpTo && keyOf(event) === key && types.includes(event.type),
    );
    apply({ type: "events", events, isAll: true });
  };
  const accept = (next: SupposedEvent): void => {
    const event = asAccepted(next, ++lastSeq);
    accepted.push(event);
    context.now = event.acceptedAt;
    if (cancels(event)) {
      apply({ type: "cancel", by: { reason: "event", id: event.id } });
      return;
    }
    if (isCollecting(run, event.type) && collectingKeyOf(event, context) === run.key) apply({ type: "collect", event });
    if (listeningOf(run)) apply({ type: "timer" });
    if (isActive(run) && isReplacedBy(run, event, context))
      apply({ type: "cancel", by: { reason: "replaced", id: null } });
  };

  const supposeCall = ({ id: step, position }: StepRecord): SupposedCall => {
    const calling = automation.steps.get(step)?.calls as Calling;
    const called = rehearsal.called?.get(calling.automation);
    const items = readList(run.id, { position } as ListRef) as CallItem[];
    return new SupposedCall({ runId: run.id, position }, calling, items, context.now, ({ key, data }, parent, from) => {
      if (standing?.called && position === standing.run.progress.step?.position && parent.index < standing.called.count)
        return (
          standing.called.children.find(({ trigger }) => trigger.parent?.index === parent.index) ??
          // Only a few items are gone into, and a later child that is still active says more of when the call ends.
          standing.called.children[parent.index]
        );
      if (called === undefined || children.length >= LIMITS.childrenPreviewed) return undefined;
      const child = { step } as RehearsedChild;
      const id = `run_preview_${children.push(child)}`;
      const events = supposed.filter((event) => event.at >= from);
      const own = {
        ...rehearsal,
        at: from,
        from: undefined,
        occurredAt: undefined,
        key: key ?? undefined,
        subject: run.subject,
        data,
        events,
      };
      const { run: ended, history: steps } = rehearse(called, own, { id, parent, children });
      return Object.assign(child, { run: ended, history: steps }).run;
    });
  };
  const endCall = (ended: SupposedCall): void => {
    const report = ended.reportAt(context.now);
    lists.set(ended.position, ended.outcomesAt(context.now));
    tallies.set(ended.position, report.tally);
    call = undefined;
    apply({ type: "children", report });
  };

  apply(
    outdatedBy
      ? { type: "cancel", by: { reason: "event", id: outdatedBy.id } }
      : { type: standing ? "timer" : "start" },
  );
  while (isActive(run)) {
    const attempt = attemptInFlight(run);
    if (attempt && !descent && run.progress.step?.id === rehearsal.stop?.step) break;
    const [event] = coming;
    if (waitsForChildren(run)) call ??= supposeCall(run.progress.step as StepRecord);
    const callEndsAt = call && (run.progress.step?.calling?.isTimedOut ? context.now : call.endsAt);
    if (attempt) {
      const record = run.progress.step as StepRecord;
      const { id, pollEndsAt } = record;
      const result = automation.steps.get(id)?.action?.suppose(resultOf(id), context.now, record) as ActionResult;
      apply({ type: "result", of: attempt, result, random: 0 });
      // A long poll skips to its last request, so that a preview stays quick.
      const { step } = run.progress;
      if (attempt.attempt >= LIMITS.pollsPreviewed && pollEndsAt !== undefined && step?.id === id && isActive(run))
        step.wakeAt = pollEndsAt;
    } else if (run.status === "queued") {
      const { id = END, input = null } = run.progress.step ?? {};
      const isOptedOut = rehearsal.optedOut?.includes(messageName(input));
      const topic = automation.steps.get(id)?.action?.topic;
      apply({ type: "claim", skipped: topic && isOptedOut ? "opted_out" : topic?.supposedSkip(resultOf(id)) });
    } else if (event && event.at < Math.min(dueAtOf(run) as Instant, callEndsAt ?? Infinity))
      accept(coming.shift() as SupposedEvent);
    else if (call && (callEndsAt as Instant) < (dueAtOf(run) as Instant)) {
      context.now = callEndsAt as Instant;
      endCall(call);
    } else {
      context.now = dueAtOf(run) as Instant;
      apply({ type: "timer" });
    }
  }
  const complete = (record: StepRecord): StepRecord => {
    const { list, position } = record;
    const tally = tallies.get(position);
    const whole = list ? withItems(record, readList(run.id, list)) : record;
    return tally ? { ...whole, tally } : whole;
  };
  run.progress.step &&= complete(run.progress.step);
  return { run, history: history.map(complete), outdatedBy, errors, children };
}

/** Its topic and its recipient, from a step's input. */
export function messageName(input: Json): string {
  return isObject(input) ? stringifyJson([input.topic ?? null, input.to ?? null]) : "";
}

/** The event that an event trigger is supposed to start the run with. */
export function supposedEvent({ trigger }: Automation, rehearsal: Rehearsal, seq = 1): AcceptedEvent {
  const { at, key = null, occurredAt = at } = rehearsal;
  const sample = trigger.type === "schedule" ? undefined : trigger.sample;
  const type = trigger.type === "event" ? (trigger.event[0] as string) : "";
  const data = rehearsal.data === undefined ? (sample ?? {}) : rehearsal.data;
  return asAccepted({ id: "evt_preview", type, key, data, at, occurredAt }, seq);
}

function supposedOpening({ trigger }: Automation, event: AcceptedEvent, vars: Vars): Opening {
  if (trigger.type === "event") return offerTo(trigger, event, vars).opening;
  const type = trigger.type === "manual" ? "manual" : "schedule";
  return { key: event.key, trigger: { type, data: event.data, scheduledAt: event.acceptedAt } };
}

function asAccepted({ at, id, occurredAt, ...content }: SupposedEvent, seq: number): AcceptedEvent {
  const times = { acceptedAt: at, occurredAt: occurrenceOf(occurredAt, at) };
  return { ...content, ...times, seq, id: id ?? `evt_preview_${seq}`, lineage: [] };
}

/** In the order of their times. */
function withoutRepeats(events: SupposedEvent[]): SupposedEvent[] {
  const ids = new Set<string | undefined>();
  return events.toSorted((a, b) => a.at - b.at).filter(({ id }) => id === undefined || (!ids.has(id) && ids.add(id)));
}
