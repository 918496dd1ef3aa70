// The real SQLite store, which all nodes share, with a hook around each COMMIT.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { SqliteStore } from "../../src/store/sqlite/sqlite-store.ts";
import { forget, record } from "./recording.ts";

const MEMORY_FOLDER = "/dev/shm";
const TABLES = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'workspaces' ORDER BY rowid DESC";

/** One serves seed after seed, since making a database takes as long as a short seed. */
export class SqliteDatabase {
  isConcurrent = false;
  isRefusing = false;
  #folder = mkdtempSync(join(existsSync(MEMORY_FOLDER) ? MEMORY_FOLDER : tmpdir(), "belfry-simulation-"));
  #path = join(this.#folder, "belfry.db");
  #world;
  #store;
  #tables;
  #recording;
  #pending = 0;

  constructor() {
    // Small pages make a commit write less.
    new Sqlite(this.#path).exec("PRAGMA page_size = 1024; VACUUM").close();
    this.#open();
  }

  get read() {
    return this.#store.read;
  }

  async reset(world) {
    const { writer } = this.#store;
    this.refuseWrites(false);
    await this.#store.write(async () => {
      this.#recording = undefined;
      for (const table of writer.column(TABLES)) writer.run(`DELETE FROM "${table}"`);
      writer.run("UPDATE workspaces SET epoch = 1");
    });
    this.#world = world;
  }

  /** A lone node opens the database anew, which ends all leases. */
  async reopen() {
    await this.#store.close();
    forget(this.#tables);
    this.#open();
  }

  async remove() {
    await this.#store.close();
    rmSync(this.#folder, { recursive: true });
  }

  /** As on a full disk, reads go on. */
  refuseWrites(isRefusing) {
    this.isRefusing = isRefusing;
    this.#store.writer.database.pragma(`query_only = ${isRefusing}`);
  }

  readsFor() {
    return this.#store.read;
  }

  transact(node, kind, work) {
    this.#pending++;
    const recorded = (tables) => {
      this.#tables = tables;
      this.#recording = record(tables, node, this.#world.history.transactions.length);
      return work(tables);
    };
    return this.#store[kind](recorded).finally(() => this.#pending--);
  }

  async awaitBatches() {}

  /** Tells whether it has work in hand. */
  step() {
    return this.#pending > 0;
  }

  #open() {
    this.#store = new SqliteStore(this.#path);
    const { writer, reader } = this.#store;
    writer.database.pragma("synchronous = OFF");
    this.refuseWrites(this.isRefusing);
    const run = writer.run.bind(writer);
    // Between two commits all reads see the same, so they can share a transaction and its file locks.
    reader.run("BEGIN");
    const commit = () => {
      reader.run("COMMIT");
      run("COMMIT");
      reader.run("BEGIN");
    };
    writer.run = (sql, ...values) => {
      if (sql !== "COMMIT") return run(sql, ...values);
      if (this.#recording === undefined) return commit();
      const { isStored, finish } = this.#world.beforeCommit(this.#recording);
      if (isStored) commit();
      return finish();
    };
  }
}
