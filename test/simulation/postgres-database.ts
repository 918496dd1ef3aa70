// A real PostgreSQL, with connections for each node. Every statement waits here, and a seed decides which goes next.
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { PostgresStore } from "../../src/store/postgres/postgres-store.ts";
import { StoreUnavailable } from "../../src/store/store.ts";
import { Dice } from "./dice.ts";
import { record } from "./recording.ts";

const MOST_NODES = 3;
const KINDS = ["write", "batch"];
const TABLES = `
  SELECT string_agg(tablename, ',') AS names FROM pg_tables
  WHERE schemaname = current_schema() AND tablename NOT IN ('workspaces', 'locks', 'belfry_format')`;

/** The statements of one node's transactions of one kind, in their order. */
class Pipeline {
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
  #query = pg.Client.prototype.query;
  #observer;
  #ports = [];
  #pipelineOfClient = new WeakMap();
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
    pg.Client.prototype.query = this.#query;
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
    const pipelines = this.#ports.flatMap((port) => KINDS.map((kind) => port[kind]));
    for (const pipeline of pipelines) if (pipeline.sent && !(await this.#isBlocked(pipeline))) return true;
    const open = pipelines.filter(({ open }) => open > 0);
    // It is connecting, or between two statements.
    if (open.some(({ sent, waiting }) => !sent && waiting.length === 0))
      return ++this.#idleTurns < 10 || sleep(1, true);
    this.#idleTurns = 0;
    const ready = open.filter(({ sent }) => !sent);
    if (ready.length + this.#reads.length === 0) return open.length > 0 && sleep(10, true);
    const staysOn = ready.includes(this.#last) && this.#dice.chance(this.#stickiness);
    const next = staysOn ? this.#last : this.#dice.pick([...ready, ...this.#reads]);
    if (next instanceof Pipeline) {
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
      this.#ports.push({ store, write: new Pipeline(), batch: new Pipeline() });
    }
    const [database, query] = [this, this.#query];
    pg.Client.prototype.query = function (config, ...rest) {
      const pipeline = database.#pipelineFor(this, config);
      if (pipeline === undefined) return query.call(this, config, ...rest);
      return new Promise((resolve, reject) => pipeline.waiting.push({ client: this, config, resolve, reject }));
    };
  }

  /** A connection shows what it is for by how it begins a transaction. */
  #pipelineFor(client, { text }) {
    const [, place] = /^simulated-(\d)$/.exec(client.connectionParameters.application_name) ?? [];
    if (place !== undefined && text?.includes("BEGIN ISOLATION"))
      this.#pipelineOfClient.set(client, this.#ports[place][text.includes("id = 0 FOR UPDATE") ? "write" : "batch"]);
    return this.#pipelineOfClient.get(client);
  }

  #send(pipeline) {
    const { client, config, resolve, reject } = pipeline.waiting.shift();
    // A wait that timed out in real time would give one seed several histories.
    let text = config.text.replace("'100ms'", "'0'");
    if (text.includes("BEGIN ISOLATION") && text.includes("id = 0")) pipeline.recording = undefined;
    const isCommit = text === "COMMIT" && pipeline.recording;
    const commit = isCommit ? this.#world.beforeCommit(pipeline.recording) : undefined;
    if (commit && !commit.isStored) text = "ROLLBACK";
    const answered = this.#query.call(client, { ...config, text }).then((result) => {
      commit?.finish();
      return result;
    });
    const fail = (error) => {
      // The transaction's COMMIT will be a rollback.
      pipeline.recording = undefined;
      reject(error);
    };
    const done = answered.then(resolve, fail).then(() => (pipeline.sent = undefined));
    pipeline.sent = { done, pid: client.processID };
  }

  /** Resolves to false once its statement is answered. */
  async #isBlocked(pipeline) {
    const { done, pid } = pipeline.sent;
    while (pipeline.sent) {
      if (!pipeline.sent.wasBlocked) await Promise.race([done, sleep(5)]);
      if (pipeline.sent === undefined) break;
      const [{ pids }] = (await this.#observer.query("SELECT pg_blocking_pids($1) AS pids", [pid])).rows;
      if (pipeline.sent === undefined) break;
      if (pids.length > 0 && !pipeline.sent.wasBlocked) this.counts.blocked++;
      pipeline.sent.wasBlocked = pids.length > 0;
      if (pids.length > 0) return true;
    }
    return false;
  }
}
