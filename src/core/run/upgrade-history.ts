// What an upgrade makes of a run's finished steps: none runs again, and later steps get the outputs that they read.

import type { Automation, Step } from "../automation/automation.ts";
import { Meter } from "../expression/meter.ts";
import { fromJson, pack, packJson } from "../expression/values.ts";
import type { Json } from "../json.ts";
import { isContainer, isObject, mapValues } from "../json.ts";
import { delayOutput } from "../steps/delay.ts";
import { END } from "../steps/step.ts";
import type { Instant } from "../time/units.ts";
import { quote } from "../wording.ts";
import type { Interpreter } from "./interpreter.ts";
import { withList } from "./lists.ts";
import { conflict } from "./operator.ts";
import { packOutput } from "./outputs.ts";
import type { Progress, StepRecord } from "./run.ts";
import { isActive } from "./run.ts";
import type { UpgradeOrder } from "./upgrade.ts";

/** The ids of the run's present step and of all that it may yet come to. */
export function stepsAhead({ steps }: Automation, { step, next, quietHours }: Progress): Set<string> {
  const pastPath = quietHours && steps.get(quietHours.delay)?.limits?.pastPath;
  const ahead = new Set([step?.id ?? next, pastPath ?? END]);
  for (const id of ahead) for (const exit of steps.get(id)?.exits ?? []) ahead.add(exit);
  ahead.delete(END);
  return ahead;
}

/** Throws `Refusal` if an output is missing, or a finished step cannot be passed over. */
export function carryOverHistory({ run, automation: to }: Interpreter, { from, history }: UpgradeOrder): void {
  const { progress } = run;
  const present = progress.step?.id ?? progress.next;
  const isNew = progress.stepsEntered === 0;
  const ahead = stepsAhead(to, progress);
  const wasAhead = isNew ? new Set(from.steps.keys()) : stepsAhead(from, progress);
  const reads = outputsRead(to, ahead);
  const kept = new Set(progress.outputs.map(([id]) => id));
  const mayBeFinished = (id: string): boolean =>
    !isNew && id !== present && (progress.upgrades !== undefined || (from.steps.has(id) && !wasAhead.has(id)));
  const wanted = [...to.steps.keys()].filter(
    (id) => mayBeFinished(id) && !kept.has(id) && (reads.has(id) || reads.has(undefined)),
  );
  const needsHistory = wanted.length > 0 || [...ahead].some(mayBeFinished);
  // An action that was given up before its first attempt has not run.
  const hasRun = ({ id, status, attempts }: StepRecord): boolean =>
    id !== present && (status !== "cancelled" || attempts.length > 0);
  const finished = new Map((needsHistory ? history(wanted) : []).filter(hasRun).map((record) => [record.id, record]));

  progress.skips = [...ahead].filter((id) => finished.has(id) && !progress.endsAt?.includes(id));
  for (const id of progress.skips) assertMaySkip(to.steps.get(id) as Step, finished.get(id) as StepRecord);
  for (const id of wanted) {
    const record = finished.get(id);
    const packed = record && record.type === to.steps.get(id)?.type ? packedOutputOf(record) : undefined;
    if (packed === undefined) continue;
    progress.outputs = [...progress.outputs, [id, packed]];
    kept.add(id);
  }

  const wasRead = outputsRead(from, wasAhead);
  const goesOnAsBegun = isActive(run) && (progress.step?.attempts.length ?? 0) > 0;
  const outputs = new Map(progress.outputs);
  for (const [id, chains] of reads) {
    if (id === undefined || chains.length === 0) continue;
    const [before, after] = [from.steps.get(id), to.steps.get(id) as Step];
    const isFromBefore = kept.has(id) || (id === present && goesOnAsBegun);
    const has = (chain: string[]): boolean => {
      const [field = "error"] = chain;
      if (field === "error") return true;
      return after.type === "set" ? hasValueAt(outputs.get(id), chain) : before?.outputFields.includes(field) === true;
    };
    // A step on another branch has no output in either version.
    const isThere = isFromBefore
      ? before === undefined || (before.type === after.type && chains.every(has))
      : !finished.has(id) && (ahead.has(id) || (wasRead.has(id) && !wasAhead.has(id)));
    if (!isThere)
      throw conflict("output_missing", `The live version reads an output of ${quote(id)} that this run does not have.`);
  }
}

/**
 * By step, the fields that some steps and the result cannot do without. No id stands for any step. What a step asks
 * about, as with `has()`, may be missing in that step, and in all if it is a branch.
 */
function outputsRead({ steps, result }: Automation, ids: Set<string>): Map<string | undefined, string[][]> {
  const readers = [...ids].flatMap((id) => steps.get(id) ?? []);
  const probesOf = ({ expressions }: Pick<Step, "expressions">): string[][] =>
    expressions.flatMap(({ expression }) => expression.probes);
  const ofBranches = readers.filter(({ type }) => type === "branch").flatMap(probesOf);
  const read = new Map<string | undefined, string[][]>();
  for (const reader of result ? [...readers, result] : readers) {
    const probes = [...ofBranches, ...probesOf(reader)];
    for (const chain of reader.expressions.flatMap(({ expression }) => expression.reads)) {
      const [variable, id, ...fields] = chain;
      if (variable !== "steps") continue;
      const isProbed = probes.some((probe) => probe.every((name, index) => name === (chain[index] ?? name)));
      read.set(id, [...(read.get(id) ?? []), ...(isProbed ? [] : [fields])]);
    }
  }
  return read;
}

/** In a packed output. Of what is no map, nothing is known. */
function hasValueAt(packed: Json | undefined, [name, ...rest]: string[]): boolean {
  if (name === undefined || !isObject(packed) || !isObject(packed.map)) return true;
  return Object.hasOwn(packed.map, name) && hasValueAt(packed.map[name], rest);
}

/** Where a step could have gone several ways, it would have to run again to tell which. */
function assertMaySkip({ id, next, onError, exits }: Step, { status, isPast }: StepRecord): void {
  if (status === "succeeded" && !isPast && exits.every((exit) => exit === next || exit === onError)) return;
  throw conflict("step_repeats", `The live version leads to ${quote(id)} again, which the run has finished.`);
}

/** A run keeps only the outputs that its version reads. The history has the others, but without their types. */
function packedOutputOf({ type, output, error, list, wakeAt, attempts }: StepRecord): Json | undefined {
  const whole = { ...(isObject(output) ? output : {}), ...(error && { error: { ...error } }) };
  if (attempts.length > 0 && list === undefined) return packOutput(whole);
  if (type === "set" || type === "log") return isPlainText(output) ? packJson(whole) : undefined;
  const isCounted = type !== "wait";
  const typed = mapValues(whole, (value) =>
    isCounted && Number.isInteger(value) ? BigInt(Number(value)) : fromJson(value),
  );
  const value = type === "delay" && error === null ? delayOutput(wakeAt as Instant) : typed;
  return withList(pack(value, new Meter(Number.POSITIVE_INFINITY)), list);
}

/** It has nothing that may have been an integer, a timestamp or a duration. */
function isPlainText(value: Json): boolean {
  if (isContainer(value)) return Object.values(value).every(isPlainText);
  if (typeof value === "string") return !/^\d{4}-\d\d-\d\dT.*Z$|^-?(\d+(w|d|h|m|s|ms))+$/.test(value);
  return !Number.isInteger(value);
}
