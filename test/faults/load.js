// The automations of the fault run, and the callers that feed them.
import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { CONTENDED, contendedEvent } from "./contention.js";

const CALLERS = 400;
const RUNS_PER_ORDER = 10;
const RUNS_PER_CONTENDED_EVENT = 5;
const LONGEST_DELAY_MS = 20_000;

export function automations(sinkUrl, schedules) {
  // `now` would change if a repeat were rendered again.
  const call = (path) => ({ id: "call", type: "http", url: sinkUrl + path, json: { at: "{{ now }}" } });
  return [
    {
      name: "job",
      trigger: { type: "manual" },
      steps: [{ id: "pause", type: "delay", for: "{{ trigger.data.delay }}" }, call("/job/{{ trigger.data.n }}")],
    },
    {
      name: "order",
      trigger: { type: "event", event: "placed" },
      steps: [{ id: "payment", type: "wait", event: "paid" }, call("/order/{{ run.key }}")],
    },
    ...CONTENDED,
    ...Array.from({ length: schedules }, (_, index) => ({
      name: `tick-${index}`,
      trigger: { type: "schedule", repeat: "minute", timezone: "UTC", overlap: "allow" },
      steps: [call(`/tick-${index}/{{ trigger.scheduled_at }}`)],
    })),
  ];
}

export class Load {
  /** What has been acknowledged. */
  runs = [];
  orders = [];
  contended = [];
  /** How many runs may have been submitted by now. */
  allowed = 0;
  #cluster;
  #sizes;
  #next = 0;
  #nextAt = 0;

  constructor(cluster, sizes) {
    this.#cluster = cluster;
    this.#sizes = sizes;
  }

  submit() {
    return Promise.all(Array.from({ length: CALLERS }, () => this.#call()));
  }

  async #call() {
    while (this.#next < this.#sizes.runs) {
      const n = this.#next++;
      while (n >= this.allowed) await sleep(100);
      this.#nextAt = Math.max(this.#nextAt, Date.now()) + 1000 / this.#sizes.rate;
      await sleep(this.#nextAt - Date.now());
      await this.#startRun(n);
      if (n % RUNS_PER_ORDER === 0) await this.#placeOrder(`order-${n}`);
      if (n % RUNS_PER_CONTENDED_EVENT === 0)
        this.contended.push((await this.#cluster.post("/v1/events", contendedEvent(n))).id);
    }
  }

  async #startRun(n) {
    const delayMs = randomInt(1, LONGEST_DELAY_MS);
    const notBefore = Date.now() + delayMs;
    const body = { data: { n, delay: `${delayMs}ms` } };
    const { id, steps } = await this.#cluster.post("/v1/automations/job/runs", body, { "idempotency-key": `n-${n}` });
    this.runs.push({ n, id, notBefore, wakeAt: Date.parse(steps[0].wake_at) });
  }

  async #placeOrder(key) {
    const send = (type) => this.#cluster.post("/v1/events", { type, key, id: `${key}-${type}` });
    await send("placed");
    const notBefore = Date.now();
    await send("paid");
    this.orders.push({ key, notBefore });
  }
}
