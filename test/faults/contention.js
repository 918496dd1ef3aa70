// All nodes send events for the same few keys. What became of each run must follow from the stored order of events.
import { randomInt } from "node:crypto";

const KEYS = 8;

export const CONTENDED = [
  {
    name: "reminder",
    trigger: { type: "event", event: "booked" },
    settings: { overlap: "replace", cancel_on: "withdrawn" },
    steps: [{ id: "pause", type: "delay", for: "1d" }],
  },
  {
    name: "in-turn",
    trigger: { type: "event", event: "booked" },
    settings: { overlap: "queue" },
    steps: [{ id: "pause", type: "delay", for: "20ms" }],
  },
];

export function contendedEvent(n) {
  return { id: `contended-${n}`, type: randomInt(4) === 0 ? "withdrawn" : "booked", key: `slot-${randomInt(KEYS)}` };
}

/** Gives checks, each with the cases that break it. `acknowledged` has the ids of events. */
export async function judgeContention(database, acknowledged) {
  const events = await database.query(
    "SELECT id, type, key, accepted_at::float8 FROM events WHERE key LIKE 'slot-%' ORDER BY key, seq",
  );
  const runs = await database.query(`
    SELECT id, automation, status, finished_at::float8, trigger::json -> 'event' ->> 'id' AS event,
      progress::json -> 'cancelledBy' ->> 'id' AS ended_by,
      (SELECT record::json -> 'startedAt' FROM run_steps WHERE run_id = runs.id) AS began_at
    FROM runs WHERE key LIKE 'slot-%'`);
  const byEvent = new Map(runs.map((run) => [`${run.automation} ${run.event}`, run]));
  const runOf = (name, event) => byEvent.get(`${name} ${event?.id}`);
  const withNext = (all) =>
    all.map((event, index) => [event, all[index + 1]?.key === event.key ? all[index + 1] : undefined]);
  const bookings = events.filter(({ type }) => type === "booked");
  const stored = new Set(events.map(({ id }) => id));
  const endsRightly = ([event, next]) => {
    const run = runOf("reminder", event);
    if (next === undefined) return run?.status === "waiting";
    return run?.ended_by === (next.type === "booked" ? runOf("reminder", next)?.id : next.id);
  };
  const keepsItsTurn = ([event, next]) => {
    const run = runOf("in-turn", event);
    return run?.status === "succeeded" && (next === undefined || runOf("in-turn", next)?.began_at >= run.finished_at);
  };
  return [
    ["Contended events lost", acknowledged.filter((id) => !stored.has(id))],
    ["Contended events with a second run", runs.filter((run) => runOf(run.automation, { id: run.event }) !== run)],
    [
      "Events of one key accepted out of order",
      withNext(events).filter(([one, next]) => next?.accepted_at < one.accepted_at),
    ],
    [
      "Runs not ended by the next event of their key",
      withNext(events).filter((pair) => pair[0].type === "booked" && !endsRightly(pair)),
    ],
    ["Queued runs out of turn", withNext(bookings).filter((pair) => !keepsItsTurn(pair))],
  ];
}
