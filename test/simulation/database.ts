// The real SQLite store, with a tap on what each transaction writes and a hook around each COMMIT.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { SqliteStore } from "../../src/store/sqlite/sqlite-store.ts";

const MEMORY_FOLDER = "/dev/shm";

/** By table and method: what a write means for the history. */
const TAPS = {
  runs: { save: ([changes]) => ({ kind: "runs", changes }) },
  automations: {
    update: ([automation]) => ({ kind: "automation", automation }),
    savePlans: ([automations]) => automations.map((automation) => ({ kind: "automation", automation })),
    addVersion: ([{ id }, { version, definition }]) => ({ kind: "version", id, version, definition }),
  },
  events: {
    add: ([event], seq) => seq && { kind: "event", event: { ...event, seq } },
    setDelivery: ([seq, delivery]) => ({ kind: "delivery", seq, isDone: delivery === null }),
    addEffects: ([effects]) => ({ kind: "effects", effects }),
  },
  resources: { save: ([{ plain }]) => ({ kind: "calendar", dates: plain.days.map(({ date }) => date) }) },
  bulkJobs: { save: ([job]) => ({ kind: "job", job: { ...job } }) },
};

const TABLES = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'workspaces' ORDER BY rowid DESC";

/** One serves seed after seed, since making a database takes as long as a short seed. */
export class Database {
  pendingWrites = 0;
  #folder = mkdtempSync(join(existsSync(MEMORY_FOLDER) ? MEMORY_FOLDER : tmpdir(), "belfry-simulation-"));
  #path = join(this.#folder, "belfry.db");
  #aroundCommit;
  #tapped = new WeakSet();
  #uncommitted = [];
  #entries = [];
  #isRefusing = false;

  constructor() {
    // Small pages make a commit write less.
    new Sqlite(this.#path).exec("PRAGMA page_size = 1024; VACUUM").close();
    this.#open();
  }

  /** Empties it. `aroundCommit(transactions, commit)` may throw before or after it calls `commit`. */
  async reset(aroundCommit) {
    const { writer } = this.store;
    this.refuseWrites(false);
    this.#aroundCommit = (_transactions, commit) => commit();
    await this.store.write(async () => {
      for (const table of writer.column(TABLES)) writer.run(`DELETE FROM "${table}"`);
    });
    this.#aroundCommit = aroundCommit;
  }

  async reopen() {
    await this.store.close();
    this.#open();
  }

  async remove() {
    await this.store.close();
    rmSync(this.#folder, { recursive: true });
  }

  get isRefusing() {
    return this.#isRefusing;
  }

  /** As on a full disk, reads go on. */
  refuseWrites(isRefusing) {
    this.#isRefusing = isRefusing;
    this.store.writer.database.pragma(`query_only = ${isRefusing}`);
  }

  async write(node, work) {
    this.pendingWrites++;
    try {
      return await this.store.write(async (transaction) => {
        if (node.isDead) throw new Error("The node died before its transaction began.");
        this.#tap(transaction);
        this.#entries = [];
        const result = await work(transaction);
        this.#uncommitted.push({ node, entries: this.#entries });
        return result;
      });
    } finally {
      this.pendingWrites--;
    }
  }

  #open() {
    this.store = new SqliteStore(this.#path);
    const { writer, reader } = this.store;
    writer.database.pragma("synchronous = OFF");
    this.refuseWrites(this.#isRefusing);
    const run = writer.run.bind(writer);
    // Between two commits all reads see the same, so they can share a transaction and its file locks.
    reader.run("BEGIN");
    const commit = () => {
      reader.run("COMMIT");
      run("COMMIT");
      reader.run("BEGIN");
    };
    writer.run = (sql, ...values) => {
      if (sql.startsWith("BEGIN")) this.#uncommitted = [];
      return sql === "COMMIT" ? this.#aroundCommit(this.#uncommitted, commit) : run(sql, ...values);
    };
  }

  #tap(transaction) {
    if (this.#tapped.has(transaction)) return;
    this.#tapped.add(transaction);
    for (const [table, methods] of Object.entries(TAPS)) {
      for (const [name, entryOf] of Object.entries(methods)) {
        const method = transaction[table][name].bind(transaction[table]);
        transaction[table][name] = async (...values) => {
          const result = await method(...values);
          const entry = entryOf(values, result);
          if (entry) this.#entries.push(...[entry].flat());
          return result;
        };
      }
    }
    const { ticks } = transaction;
    const add = ticks.add.bind(ticks);
    ticks.add = async (entries) => {
      for (const { automation, tick } of entries) {
        // The log drops a second entry for an instant without a word.
        if (!(await ticks.has(automation.id, tick.at))) this.#entries.push({ kind: "tick", id: automation.id, tick });
      }
      return add(entries);
    };
  }
}
