// Carries out what a step answers as the run enters it.

import type { Meter } from "../expression/meter.ts";
import type { Value } from "../expression/values.ts";
import { assertStepValueFits, toJson } from "../expression/values.ts";
import type { Json } from "../json.ts";
import { eventKeyOf } from "../links/event-key.ts";
import type { Awaiting, Entry } from "../steps/step.ts";
import { awaitChildren } from "./children.ts";
import { beginCollecting } from "./collecting.ts";
import type { Interpreter } from "./interpreter.ts";
import { inParts } from "./lists.ts";
import type { Inbox } from "./run.ts";

/** It may throw `InvalidValue`, which fails the step. */
export function follow(interpreter: Interpreter, entry: Entry, meter: Meter): void {
  const { run, record } = interpreter;
  record.input = toStored(entry.input, meter);
  switch (entry.kind) {
    case "finish":
      record.wakeAt = entry.wakeAt ?? null;
      interpreter.explain(entry.reasons, entry.isPast);
      interpreter.finishStep(entry.output, entry.next, toStored(entry.output, meter));
      for (const event of entry.events ?? []) interpreter.emitted.push(event);
      break;
    case "fail":
      interpreter.failStep(entry.error);
      break;
    case "sleep":
      interpreter.explain(entry.reasons);
      record.wakeAt = entry.wakeAt;
      interpreter.setStatus("waiting");
      break;
    case "listen":
      listen(interpreter, entry.key);
      record.wakeAt = entry.wakeAt;
      interpreter.setStatus("waiting");
      break;
    case "collect":
      interpreter.explain(entry.reasons);
      if (beginCollecting(interpreter, entry.endsAt, entry.quietMs)) listen(interpreter, eventKeyOf(run) as string);
      break;
    case "call":
      for (const part of inParts(record.position, [...entry.items])) interpreter.parts.push(part);
      awaitChildren(interpreter, entry.timeoutMs);
      break;
    case "act":
      if (entry.addresses) record.addresses = entry.addresses;
      interpreter.keepVars();
      interpreter.setStatus("queued");
  }
}

export function listen({ run, record, step }: Interpreter, key: string): void {
  const { types } = step.awaits as Awaiting;
  // An event that arrived before the trigger may have occurred after it.
  const heardUpTo = run.trigger.event?.occurredAt === undefined ? (run.progress.inbox as Inbox).after : 0;
  record.listening = { types, key, heardUpTo };
}

function toStored(value: Value, meter: Meter): Json {
  const before = meter.spent;
  const json = toJson(value, meter);
  // A unit of work writes at most a few dozen characters, so little work cannot have written too much.
  if (meter.spent - before > 1000) assertStepValueFits(JSON.stringify(json).length);
  return json;
}
