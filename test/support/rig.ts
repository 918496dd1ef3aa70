// The real engine, store and API in one process, on a simulated clock, with actions that a test answers.

import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { createAccess } from "../../src/access/access.ts";
import { IdentityProvider } from "../../src/access/identity-provider.ts";
import { createApp } from "../../src/api/app.ts";
import { Telemetry } from "../../src/api/telemetry.ts";
import { stoppedBy, UNKNOWN_LIMIT } from "../../src/core/steps/action.ts";
import { judgeResponse } from "../../src/core/steps/http/response.ts";
import { parseDuration } from "../../src/core/time/duration.ts";
import { Engine } from "../../src/engine/engine.ts";
import { Keyring } from "../../src/store/keyring.ts";
import { TaskQueue } from "../../src/tasks/queue.ts";
import { performTask } from "../../src/tasks/tasks.ts";
import { methodsOf } from "./borrowed-store.ts";
import { scratchFolder } from "./folder.ts";
import { migratedDatabase } from "./migrated-database.ts";
import { SimulatedClock } from "./simulated-clock.ts";

export const API_KEY = "a-key-for-tests-0123456789-0123456789";
export const SECRET_KEY = "a-secret-key-for-tests-0123456789";
export const CALL = { id: "call", type: "http", url: "https://example.com/hook", json: { run: "{{ run.id }}" } };
export const NOTE = { id: "note", type: "log", message: "here" };

export const pause = (duration) => ({ id: "pause", type: "delay", for: duration });
export const manual = (steps, more = {}) => ({ name: "job", trigger: { type: "manual" }, steps, ...more });
export const scheduled = (trigger, steps = [NOTE], more = {}) => ({
  name: "job",
  trigger: { type: "schedule", timezone: "UTC", ...trigger },
  steps,
  ...more,
});

export const onEvent = (trigger, steps = [NOTE], more = {}) =>
  manual(steps, { trigger: { type: "event", ...trigger }, ...more });

/** A time on the day on which every rig starts. */
export const at = (time) => new Date(`2027-05-03T${time}Z`).toISOString();

export async function startRig({
  start = at("08:00:30"),
  retention = "30d",
  database,
  hasSlowTasks = false,
  ...site
} = {}) {
  const rig = new Rig(database ?? (await migratedDatabase()), Date.parse(start), parseDuration(retention));
  rig.site = { webRoot: join(scratchFolder(), "web"), ...site };
  rig.hasSlowTasks = hasSlowTasks;
  await rig.boot();
  onTestFinished(() => rig.crash());
  return rig;
}

class Rig {
  /** Every attempt so far. Each has `input`, `at`, `signal` and `answer(status, headers, body)`. */
  sent = [];
  /** Answers an attempt at once, unless a test replaces it. */
  onSend = (attempt) => attempt.answer(200);
  /** If set, a batch has time for only the first task of each source, and leaves further deliveries in the backlog. */
  hasSlowTasks = false;
  /** The secret key and the old one, for the next start. */
  secretKeys = [SECRET_KEY];
  errors = [];
  warnings = [];
  /** `publicUrl`, `trustedProxies`, `webRoot`, `oidc` and `arePasswordsOff`, if a test gives them. */
  site = {};
  #pending = new Set();
  #calls = 0;

  constructor(database, start, retentionMs) {
    this.database = database;
    this.retentionMs = retentionMs;
    this.clock = new SimulatedClock(start);
  }

  async boot() {
    const { clock, retentionMs } = this;
    this.store = await this.database.open();
    /** For what no route shows or does. */
    this.sql = this.database.sqlOf(this.store);
    this.#watch(this.store, ["write", "batch"]);
    const { locks: _locks, ...tables } = this.store.read;
    for (const table of [...Object.values(tables), ...Object.values(tables.access)])
      this.#watch(table, methodsOf(table));
    const { store } = this;
    const telemetry = new Telemetry();
    const log = {
      debug() {},
      info() {},
      warn: (details, message) => this.warnings.push({ ...details, message }),
      error: (details, message) => this.errors.push({ ...details, message }),
    };
    const perform = (type, input, signal, options) =>
      new Promise((settle) => {
        const cancelTimeout = clock.setTimer(options.timeoutMs, () => signal.abort(options.timeoutMs));
        const resolve = (result) => {
          cancelTimeout();
          settle(result);
        };
        const answer = (status, headers = {}, body = null) =>
          resolve(judgeResponse({ status, headers, body }, clock.now()));
        const attempt = { type, input, signal, options, resolve, at: this.now, answer };
        signal.onabort = () => resolve(stoppedBy(signal, UNKNOWN_LIMIT.withKey));
        this.sent.push(attempt);
        this.onSend(attempt);
      });
    const keyring = new Keyring(...this.secretKeys);
    let workedMs = 0;
    this.engine = new Engine({
      store,
      clock,
      random: Math.random,
      perform,
      observer: telemetry,
      log,
      retentionMs,
      stopwatch: () => (workedMs += this.hasSlowTasks ? 1000 : 0),
      keyring,
      publicUrl: this.site.publicUrl,
    });
    const { oidc, arePasswordsOff } = this.site;
    const provider = oidc && new IdentityProvider(oidc, { clock, log, perform });
    this.access = createAccess({ store, clock, apiKey: API_KEY, keyring, provider, arePasswordsOff });
    this.app = await createApp({
      engine: this.engine,
      store,
      clock,
      telemetry,
      log,
      access: this.access,
      // On this thread, so that no test waits for another to start.
      tasks: new TaskQueue(performTask),
      version: "0.0.0",
      ...this.site,
    });
    this.engine.start();
    await this.settle();
  }

  /** Nothing is finished or released: the old engine's timers and attempts just never come back. */
  async crash() {
    await this.settle();
    await this.store.close();
    this.clock = new SimulatedClock(this.clock.now());
  }

  async restartAt(instant) {
    await this.crash();
    this.clock.setTo(Date.parse(instant));
    await this.boot();
  }

  get now() {
    return new Date(this.clock.now()).toISOString();
  }

  /** Waits until the engine has nothing more to do at this instant. */
  settle = async () => {
    for (let quiet = 0; quiet < 3; ) {
      const before = this.#calls;
      await Promise.allSettled(this.#pending);
      await new Promise(setImmediate);
      quiet = this.#calls === before ? quiet + 1 : 0;
    }
  };

  #watch(target, methods) {
    for (const name of methods) {
      const method = target[name].bind(target);
      target[name] = (...args) => {
        const call = method(...args).finally(() => this.#pending.delete(call));
        this.#calls++;
        this.#pending.add(call);
        return call;
      };
    }
  }

  runTo(instant) {
    return this.clock.runTo(Date.parse(instant), this.settle);
  }

  runFor(duration) {
    return this.clock.runTo(this.clock.now() + parseDuration(duration), this.settle);
  }

  /** Much quicker than `runFor`, which stops every second. Timers fire at the end of each stride. */
  async skipFor(duration, stride = "15m") {
    const end = this.clock.now() + parseDuration(duration);
    while (this.clock.now() < end) {
      this.clock.skipTo(Math.min(end, this.clock.now() + parseDuration(stride)));
      await this.settle();
    }
  }

  skipTo(instant) {
    this.clock.skipTo(Date.parse(instant));
    return this.settle();
  }

  async request(method, url, body, headers = {}) {
    const response = await this.app.inject({
      method,
      url,
      payload: body,
      headers: { authorization: `Bearer ${API_KEY}`, ...headers },
    });
    await this.settle();
    const isJson = /json/.test(response.headers["content-type"] ?? "") && response.body !== "";
    return { status: response.statusCode, headers: response.headers, body: isJson ? response.json() : response.body };
  }

  async succeed(method, url, body, headers) {
    const response = await this.request(method, url, body, headers);
    expect(response.status, JSON.stringify(response.body)).toBeLessThan(300);
    return response.body;
  }

  get = (url) => this.succeed("GET", url);
  post = (url, body, headers) => this.succeed("POST", url, body, headers);
  publish = async (definition) => (await this.post("/v1/publish", { automations: [definition] })).automations[0];
  start = (body, name = "job") => this.post(`/v1/automations/${name}/runs`, body);
  run = (id) => this.get(`/v1/runs/${id}`);
  runs = async (query = "") => (await this.get(`/v1/runs?limit=1000&${query}`)).data;
  /** Gives what the event did, as in "job started". */
  send = async (event) => {
    const { id } = await this.post("/v1/events", event);
    return (await this.get(`/v1/events/${id}`)).effects.map(({ automation, outcome }) => `${automation} ${outcome}`);
  };
  /** Oldest first. */
  ticks = async (name = "job") => (await this.get(`/v1/automations/${name}/ticks?limit=1000`)).data.reverse();
  outcomes = async (name) => (await this.ticks(name)).map((tick) => [tick.at, tick.outcome]);
  totals = async (name = "job") => (await this.get(`/v1/automations/${name}/metrics`)).totals;

  /** Makes every write fail, until the result is called. */
  async refuseWrites() {
    await this.database.refuseWrites(this.sql, true);
    return () => this.database.refuseWrites(this.sql, false);
  }
}
