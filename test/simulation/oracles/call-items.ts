// What the items of a call are, and what each counts as, as the manual has it.

import { isActive } from "../history.ts";
import { sourceOf } from "../lists.ts";

/** Undefined if the list is that of a paged request which has not succeeded. */
export function itemsOf(run, step, pages) {
  if (step.each === undefined) return [{ key: step.key ?? run.state.key, data: step.data ?? {} }];
  const list = Array.isArray(step.each) ? step.each : pages.itemsOf(run, sourceOf(step.each));
  return list?.map((data) => ({ key: step.key ? data.about : null, data }));
}

export function outcomeOf({ definition, state: { key, status, trigger, progress } }) {
  const result = status === "succeeded" && definition.result ? { data: trigger.data } : null;
  const special = {
    event: { status: "skipped", reason: "cancelled_by_event" },
    replaced: { status: "skipped", reason: "replaced" },
    parent: { reason: "stopped" },
  }[progress.cancelledBy?.reason];
  return { key, status, result, ...special };
}

/** Such an item fails its call, and a retry of the parent takes it up. */
export const hasFailed = ({ status }) => ["failed", "expired", "cancelled"].includes(status);

export const activeChildren = ({ items }) =>
  items.flatMap(({ child }) => (child && isActive(child.state) ? child : []));

/** It has had no turn yet, or had failed before the parent's last retry and has had none since. */
export const awaitsTurn = ({ outcome, isOwedRetry }) => outcome === undefined || isOwedRetry;

export function outputOf({ each }, items) {
  if (each === undefined) {
    const [{ child, counted }] = items;
    const { key: _, ...outcome } = counted;
    return { run_id: child?.id ?? null, ...outcome };
  }
  const count = (fits) => items.filter(({ counted }) => fits(counted)).length;
  return {
    count: items.length,
    succeeded: count(({ status }) => status === "succeeded"),
    failed: count(hasFailed),
    skipped: count(({ status }) => status === "skipped"),
  };
}
