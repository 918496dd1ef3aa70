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
    case "runs":
      return entry.changes.map(({ run: { id, automation, key, status, progress } }) => {
        const { step, isHeld } = progress;
        const wake = step?.wakeAt ? ` until ${shown(step.wakeAt)}` : "";
        const where = step ? ` at ${step.id}${wake} [${step.attempts.map((attempt) => attempt.status)}]` : "";
        return `${id} of ${automation}, key ${key}, is ${isHeld ? "held" : status}${where}`;
      });
    case "automation":
      return `${entry.automation.name} is ${entry.automation.state}, next at ${shown(entry.automation.tickDueAt)}`;
    case "version":
      return `version ${entry.version} is ${JSON.stringify(entry.definition)}`;
    case "tick":
      return `tick ${shown(entry.tick.at)} to ${shown(entry.tick.until)} of automation ${entry.id}: ${entry.tick.outcome}`;
    case "event":
      return `event ${entry.event.seq} is ${entry.event.type}, key ${entry.event.key}, ${JSON.stringify(entry.event.data)}`;
    case "calendar":
      return `the calendar has ${entry.dates.join(", ")}`;
    case "job":
      return `bulk ${entry.job.action} is ${entry.job.status}`;
    default:
      return [];
  }
}
