// A real PostgreSQL, with connections for each node. Every statement waits here, and a seed decides which goes next.
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { Pipeline } from "../../src/store/postgres/pipeline.ts";
import { PostgresStore } from "../../src/store/postgres/postgres-store.ts";
import { StoreUnavailable } from "../../src/store/store.ts";
import { Dice } from "./dice.ts";
import { record } from "./recording.ts";

const MOST_NODES = 3;
const OPENING = /^(BEGIN|SELECT set_config|SELECT FROM belfry_format|DISCARD)/;
const KINDS = ["write", "batch"];
const TABLES = `
  SELECT string_agg(tablename, ',') AS names FROM pg_tables
  WHERE schemaname = current_schema() AND tablename NOT IN ('workspaces', 'locks', 'belfry_format')`;

/** The statements of one node's transactions of one kind, in their order. */
class Queue {
  waiting = [];
  /** Set from when a statement is sent until its answer. */
  sent;
  open = 0;
  recording;
}

export class PostgresDatabase {
  isConcurrent = true;
  isRefusing = false;
  /** How often a statement was found waiting for another transaction, or went ahead while another was open. */
  counts = { blocked: 0, interleaved: 0 };
  #query = Pipeline.prototype.send;
  #observer;
  #ports = [];
  #queueOfClient = new WeakMap();
  #reads = [];
  #world;
  #dice;
  #stickiness;
  #last;
  #idleTurns = 0;

  static async open(url) {
    const database = new PostgresDatabase();
    await database.#open(url);
    return database;
  }

  get read() {
    return this.#ports[0].store.read;
  }

  async reset(world) {
    while (await this.step()) await new Promise(setImmediate);
    const [{ names }] = (await this.#observer.query(TABLES)).rows;
    await this.#observer.query(`TRUNCATE ${names} RESTART IDENTITY; UPDATE workspaces SET epoch = 1`);
    this.#world = world;
    this.#dice = new Dice(world.seed, 5);
    this.#stickiness = this.#dice.pick([0, 0.5, 0.8]);
    this.#last = undefined;
    this.isRefusing = false;
  }

  async remove() {
    while (await this.step()) await new Promise(setImmediate);
    Pipeline.prototype.send = this.#query;
    await Promise.all([this.#observer.end(), ...this.#ports.map(({ store }) => store.close())]);
  }

  refuseWrites(isRefusing) {
    this.isRefusing = isRefusing;
  }

  /** Each read is one step. */
  readsFor({ place }) {
    const gated = (table) =>
      new Proxy(table, {
        get:
          (target, name) =>
          (...values) =>
            new Promise((resolve, reject) => this.#reads.push(() => target[name](...values).then(resolve, reject))),
      });
    const allGated = (group) =>
      new Proxy(group, { get: (tables, name) => (name === "access" ? allGated : gated)(tables[name]) });
    return allGated(this.#ports[place].store.read);
  }

  async transact(node, kind, work) {
    if (this.isRefusing) throw new StoreUnavailable("The database refuses writes.");
    const port = this.#ports[node.place];
    const began = this.#world.history.transactions.length;
    port[kind].open++;
    const recorded = (tables) => {
      port[kind].recording = record(tables, node, began);
      return work(tables);
    };
    return port.store[kind](recorded).finally(() => port[kind].open--);
  }

  awaitBatches({ place }) {
    const port = this.#ports[place];
    port.write.open++;
    return port.store.awaitBatches().finally(() => port.write.open--);
  }

  /** Lets one statement or read go, once all that can come have come. Tells whether it has work in hand. */
  async step() {
    const queues = this.#ports.flatMap((port) => KINDS.map((kind) => port[kind]));
    for (const queue of queues) if (queue.sent && !(await this.#isBlocked(queue))) return true;
    const open = queues.filter(({ open }) => open > 0);
    // It is connecting, or between two statements.
    if (open.some(({ sent, waiting }) => !sent && waiting.length === 0))
      return ++this.#idleTurns < 10 || sleep(1, true);
    this.#idleTurns = 0;
    const ready = open.filter(({ sent }) => !sent);
    if (ready.length + this.#reads.length === 0) return open.length > 0 && sleep(10, true);
    const staysOn = ready.includes(this.#last) && this.#dice.chance(this.#stickiness);
    const next = staysOn ? this.#last : this.#dice.pick([...ready, ...this.#reads]);
    if (next instanceof Queue) {
      if (next !== this.#last && open.includes(this.#last)) this.counts.interleaved++;
      this.#last = next;
      this.#send(next);
    } else await this.#reads.splice(this.#reads.indexOf(next), 1)[0]();
    return true;
  }

  async #open(url) {
    this.#observer = new pg.Client(url);
    await this.#observer.connect();
    for (let place = 0; place < MOST_NODES; place++) {
      const store = await PostgresStore.open(`${url}&application_name=simulated-${place}`);
      this.#ports.push({ store, write: new Queue(), batch: new Queue() });
    }
    const [database, query] = [this, this.#query];
    Pipeline.prototype.send = function (config) {
      const queue = database.#queueFor(this.client, config);
      if (queue === undefined) return query.call(this, config);
      return new Promise((resolve, reject) => queue.waiting.push({ pipeline: this, config, resolve, reject }));
    };
  }

  /** A connection shows what it is for by a transaction's settings. Nobody can see those, so they need not wait. */
  #queueFor(client, { text }) {
    const [, place] = /^simulated-(\d)$/.exec(client.connectionParameters.application_name) ?? [];
    if (place !== undefined && text.startsWith("SELECT set_config"))
      this.#queueOfClient.set(client, this.#ports[place][text.includes("force_generic_plan") ? "batch" : "write"]);
    return OPENING.test(text) ? undefined : this.#queueOfClient.get(client);
  }

  #send(queue) {
    const { pipeline, config, resolve, reject } = queue.waiting.shift();
    // A wait that timed out in real time would give one seed several histories.
    let text = config.text.replace("'100ms'", "'0'");
    if (text.includes("id = 0 FOR UPDATE")) queue.recording = undefined;
    const isCommit = text === "COMMIT" && queue.recording;
    const commit = isCommit ? this.#world.beforeCommit(queue.recording) : undefined;
    if (commit && !commit.isStored) text = "ROLLBACK";
    const answered = this.#query.call(pipeline, text === config.text ? config : { text }).then((result) => {
      commit?.finish();
      return result;
    });
    const fail = (error) => {
      // The transaction's COMMIT will be a rollback.
      queue.recording = undefined;
      reject(error);
    };
    const done = answered.then(resolve, fail).then(() => (queue.sent = undefined));
    queue.sent = { done, pid: pipeline.client.processID };
  }

  /** Resolves to false once its statement is answered. */
  async #isBlocked(queue) {
    const { done, pid } = queue.sent;
    while (queue.sent) {
      if (!queue.sent.wasBlocked) await Promise.race([done, sleep(5)]);
      if (queue.sent === undefined) break;
      const [{ pids }] = (await this.#observer.query("SELECT pg_blocking_pids($1) AS pids", [pid])).rows;
      if (queue.sent === undefined) break;
      if (pids.length > 0 && !queue.sent.wasBlocked) this.counts.blocked++;
      queue.sent.wasBlocked = pids.length > 0;
      if (pids.length > 0) return true;
    }
    return false;
  }
}
