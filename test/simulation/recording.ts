// Notes what each transaction writes, as entries for the history.

import { TICK_OUTCOMES } from "../../src/core/schedule/tick.ts";
import { Batch } from "../../src/engine/commit/batch.ts";

const deliveryId = ({ automationId, key, seq, kind, runId }) => `${automationId} ${key} ${seq} ${kind} ${runId}`;
const deliveryEntries = (all, isAdded) =>
  all.map((each) => ({ ...each, kind: "delivery", isStart: each.kind === "start", id: deliveryId(each), isAdded }));

/** By table and method: what a write means for the history. */
const TAPS = {
  automations: {
    update: (automation) => ({ kind: "automation", automation }),
    savePlans: (automations) => automations.map((automation) => ({ kind: "automation", automation })),
    addVersion: ({ id }, { version, definition }) => ({ kind: "version", id, version, definition }),
  },
  runs: { save: (changes) => ({ kind: "saved", runs: changes.map(({ run }) => run) }) },
  events: { addEffects: (effects, rejections) => ({ kind: "effects", effects: [...effects, ...rejections] }) },
  deliveries: { change: (removed, added) => [...deliveryEntries(removed, false), ...deliveryEntries(added, true)] },
  ticks: {
    forgetSkipped: (ids, from, ahead) => ids.map((id) => ({ kind: "rewind", id, from, ahead })),
    shorten: (id, stretch) => ({ kind: "shortened", id, stretch }),
  },
  resources: {
    save: ({ kind, name, plain }) =>
      kind === "calendar" ? { kind, dates: plain.days.map(({ date }) => date) } : { kind, name, ...plain },
  },
  schedules: { save: (changes) => changes.map((change) => ({ kind: "schedule", ...change })) },
  backfills: {
    create: (backfill) => ({ kind: "backfill", backfill }),
    save: (backfill) => ({ kind: "backfill", backfill }),
  },
  erasure: {
    removeRuns: (runs) => runs.map(({ id }) => ({ kind: "run removed", id })),
    removeEvents: (_workspaceId, seqs) => seqs.map((seq) => ({ kind: "event removed", seq })),
  },
  bulkJobs: { save: (job) => ({ kind: "job", job: { ...job } }) },
};

/** By a store's tables: the transaction that is using them. */
const recordings = new WeakMap();

/** `began` is how many transactions had committed before this one began. */
export function record(tables, node, began) {
  if (!recordings.has(tables)) tap(tables);
  const recording = { node, began, entries: [] };
  recordings.set(tables, recording);
  return recording;
}

/** A closed store would keep its last world in memory, and that one the next store. */
export function forget(tables) {
  recordings.delete(tables);
}

function tap(tables) {
  const around = (table, name, wrapper) => {
    // Found at each call, since a test may plant a fault in it.
    const method = (...values) => Object.getPrototypeOf(tables[table])[name].apply(tables[table], values);
    tables[table][name] = (...values) => wrapper(() => method(...values), recordings.get(tables), ...values);
  };
  for (const [table, methods] of Object.entries(TAPS)) {
    for (const [name, entriesOf] of Object.entries(methods)) {
      around(table, name, (call, { entries }, ...values) => {
        entries.push(...[entriesOf(...values)].flat().filter(({ effects }) => effects?.length !== 0));
        return call();
      });
    }
  }
  const asSeen = (node, version, found) =>
    found && !node.canRead(version) ? { ...found, definition: { ...found.definition, novelty: 1 } } : found;
  around("automations", "version", async (call, { node }, _id, version) => asSeen(node, version, await call()));
  around("automations", "definitions", async (call, { node }, ids) =>
    (await call()).map((found, index) => asSeen(node, ids[index].version, found)),
  );
  around("ticks", "add", async (call, { entries }, added) => {
    for (const { automation, tick } of added) {
      const { id } = automation;
      if (!TICK_OUTCOMES.includes(tick.outcome)) entries.push({ kind: "remark", id, remark: tick });
      // The log drops a second decision on an instant without a word.
      else if (!(await tables.ticks.has({ automationId: id, key: tick.key }, tick.at)))
        entries.push({ kind: "tick", id, tick });
    }
    return call();
  });
  around("locks", "tryToTake", async (call, { node }, { awaited }) => {
    const { keys, automations } = await call();
    const isFree = (isHeld) => isHeld && (awaited.length > 0 || !node.findsLockTaken());
    return { keys: keys.map(isFree), automations: automations.map(isFree) };
  });
}

// A run is written once, however often it has changed. The oracles judge each change, as of its own moment.
const { run } = Batch.prototype;
Batch.prototype.run = function (tables) {
  const entries = recordings.get(tables)?.entries;
  const after = (part, name, entryOf) => {
    const method = part[name].bind(part);
    part[name] = (...values) => {
      method(...values);
      const entry = entryOf(...values);
      if (entry) this.journal.push(entries, entry);
    };
  };
  if (entries) {
    after(this.runs, "put", (before, run, finished) => ({ kind: "run", before, run, finished, moment: this.moment }));
    after(this.calls, "count", ({ seq, ...item }) => ({ kind: "item", item, isNotice: seq !== undefined }));
    after(this.effects, "add", ({ outcome, seq, runId }) => outcome === "collected" && { kind: outcome, seq, runId });
    after(this.events, "add", (event) => ({ kind: "event", event }));
    after(
      this.backlog,
      "add",
      ({ kind, seq, automationId }) => kind === "start" && { kind: "offer", seq, automationId },
    );
  }
  return run.call(this, tables);
};
