// Shuffles what can happen to appointments, and compares the messages sent with a model that knows nothing of runs.
import fc from "fast-check";
import { expect, it } from "vitest";
import { onEvent, startRig } from "../support/rig.ts";

const HOUR = 3_600_000;
const KEYS = 8;
const message = (id) => ({
  id,
  type: "http",
  url: `https://example.com/${id}`,
  json: { key: "{{ run.key }}", for: "{{ trigger.data.starts_at }}" },
});

const REMINDER = onEvent(
  { event: ["booked", "moved"] },
  [
    { id: "day_before", type: "delay", until: "{{ trigger.data.starts_at }}", offset: "-24h", on_past: "end" },
    message("remind"),
    { id: "confirmation", type: "wait", event: "confirmed", timeout: "12h", next: "end", on_timeout: "tell_desk" },
    message("tell_desk"),
  ],
  { settings: { overlap: "replace", cancel_on: ["cancelled"] } },
);

class Model {
  sent = [];
  #open = new Map();

  event(now, { type, key, data }) {
    const open = this.#open.get(key);
    if (type === "confirmed" && open && open.tellAt === undefined) open.isConfirmed = true;
    else this.#open.delete(key);
    const remindAt = Date.parse(data.starts_at) - 24 * HOUR;
    if ((type === "booked" || type === "moved") && remindAt >= now)
      this.#open.set(key, { remindAt, startsAt: data.starts_at });
    this.timeIs(now);
  }

  timeIs(now) {
    for (const [key, open] of this.#open) {
      if (open.tellAt === undefined && open.remindAt <= now) {
        this.sent.push(`${now} remind ${key} ${open.startsAt}`);
        open.tellAt = now + 12 * HOUR;
        if (open.isConfirmed) this.#open.delete(key);
      } else if (open.tellAt <= now) {
        this.sent.push(`${now} tell_desk ${key} ${open.startsAt}`);
        this.#open.delete(key);
      }
    }
  }
}

const event = fc.record({
  type: fc.constantFrom("booked", "booked", "moved", "cancelled", "confirmed", "confirmed"),
  key: fc.nat(KEYS - 1).map((number) => `apt-${number}`),
  hoursAhead: fc.integer({ min: 22, max: 40 }),
  isSentTwice: fc.boolean(),
});
const happening = fc.oneof(
  { weight: 4, arbitrary: fc.record({ events: fc.array(event, { minLength: 1, maxLength: 4 }) }) },
  { weight: 4, arbitrary: fc.record({ hours: fc.integer({ min: 1, max: 12 }) }) },
  { weight: 1, arbitrary: fc.record({ hours: fc.integer({ min: 0, max: 30 }), isOutage: fc.constant(true) }) },
);

it("sends exactly the messages that a simple model sends", async () => {
  const kinds = new Set();
  const property = fc.asyncProperty(fc.array(happening, { minLength: 30, maxLength: 50 }), async (happenings) => {
    const rig = await startRig();
    const model = new Model();
    await rig.publish(REMINDER);
    for (const [index, { events, hours, isOutage }] of [...happenings, { hours: 40 }, { hours: 12 }].entries()) {
      const now = rig.clock.now() + (hours ?? 0) * HOUR;
      if (events) {
        const batch = events.map(({ type, key, hoursAhead }, position) => {
          return {
            type,
            key,
            id: `${index}-${position}`,
            data: { starts_at: new Date(now + hoursAhead * HOUR).toISOString() },
          };
        });
        await rig.post("/v1/events", [...batch, ...batch.filter((_, position) => events[position].isSentTwice)]);
        for (const each of batch) model.event(now, each);
      } else {
        await (isOutage ? rig.restartAt(new Date(now).toISOString()) : rig.skipTo(new Date(now).toISOString()));
        model.timeIs(now);
      }
    }
    const sent = rig.sent.map(
      ({ at, input }) => `${Date.parse(at)} ${input.url.split("/").at(-1)} ${input.json.key} ${input.json.for}`,
    );
    expect(sent.sort()).toEqual(model.sent.sort());
    expect(await rig.totals()).toMatchObject({ queued: 0, running: 0, waiting: 0, failed: 0 });
    for (const line of sent) kinds.add(line.split(" ")[1]);
  });
  await fc.assert(property, { seed: 20270329, numRuns: 25 });
  expect(kinds).toEqual(new Set(["remind", "tell_desk"]));
});
