import { shown } from "./history.ts";

/** A world's history as lines, for comparing and for reading after a failure. */
export function storyOf({ history, notes }) {
  const lines = history.transactions.flatMap(({ number, now, node, entries }) =>
    entries.flatMap(told).map((text) => ({ place: number + 0.5, text: `${shown(now)} ${node.name}: ${text}` })),
  );
  for (const { after, now, what } of notes) lines.push({ place: after, text: `${shown(now)} (${what})` });
  return lines.sort((one, other) => one.place - other.place).map(({ text }) => text);
}

function told(entry) {
  switch (entry.kind) {
    case "run": {
      const { id, automation, key, status, progress } = entry.run;
      const { step, isHeld } = progress;
      const wake = step?.wakeAt ? ` until ${shown(step.wakeAt)}` : "";
      const where = step ? ` at ${step.id}${wake} [${step.attempts.map((attempt) => attempt.status)}]` : "";
      const cause = entry.moment ? ` by event ${entry.moment.seq}` : "";
      const { parent } = entry.run.trigger;
      const child = parent ? `, item ${parent.index} of ${parent.runId}` : "";
      const state = isHeld ? "held" : step?.calling?.isTimedOut ? `${status}, timed out,` : status;
      return `${id} of ${automation}${child}, key ${key}, is ${state}${where}${cause}`;
    }
    case "item": {
      const { runId, index, outcome } = entry.item;
      return `item ${index} of ${runId} counts as ${outcome.status}${outcome.reason ? ` (${outcome.reason})` : ""}`;
    }
    case "automation":
      return `${entry.automation.name} is ${entry.automation.state}, next at ${shown(entry.automation.tickDueAt)}`;
    case "version":
      return `version ${entry.version} is ${JSON.stringify(entry.definition)}`;
    case "tick":
      return `tick ${shown(entry.tick.at)} to ${shown(entry.tick.until)} of automation ${entry.id}, key ${entry.tick.key}: ${entry.tick.outcome}`;
    case "remark":
      return `the log of automation ${entry.id} has ${entry.remark.outcome} at ${shown(entry.remark.at)}`;
    case "schedule": {
      if (entry.schedule === undefined) return `the schedule ${entry.stored?.key} is deleted`;
      const { key, isPaused, fields, dueAt } = entry.schedule;
      return `the schedule ${key} is ${JSON.stringify(fields)}, ${isPaused ? "paused" : `next at ${shown(dueAt)}`}`;
    }
    case "backfill":
      return `${entry.backfill.id} is ${entry.backfill.status}, with ${entry.backfill.started} of ${entry.backfill.total}`;
    case "rewind":
      return `automation ${entry.id} is brought back to ${shown(entry.from)}`;
    case "event": {
      const { seq, type, key, occurredAt, data } = entry.event;
      return `event ${seq} is ${type}, key ${key}, occurred ${shown(occurredAt)}, ${JSON.stringify(data)}`;
    }
    case "delivery":
      return `delivery ${entry.id} ${entry.isAdded ? "joins" : "leaves"} the backlog`;
    case "connection":
      return `connection ${entry.name} has the concurrency ${entry.concurrency}`;
    case "calendar":
      return `the calendar has ${entry.dates.join(", ")}`;
    case "job":
      return `bulk ${entry.job.action} is ${entry.job.status}`;
    default:
      return [];
  }
}
