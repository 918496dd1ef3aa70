// A checkpoint copies the log into the database's file. SQLite does that within a commit, where it stops the thread that
// keeps time, and longest when keys have scattered the changes over many pages. Here another thread copies most of it.
import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { packageFile } from "../../package/files.ts";
import type { Connection } from "./connection.ts";
import type { DatabaseFile } from "./database-file.ts";
import { checkpoint } from "./durability.ts";

/** A page that changes many times within so many is copied once. A full disk's reserve must have room for them all. */
export const LOG_PAGES = 4000;
/** The second round copies what was committed during the first, and so is much shorter. */
const ROUNDS = 2;

export class Checkpointer {
  readonly #writer: Connection;
  readonly #file: DatabaseFile;
  #thread: Worker | undefined;
  #copying: Promise<void> | undefined;
  #hasCopied = false;
  /** Is told why the thread could not copy the log. */
  onFault: (error: unknown) => void = () => undefined;

  constructor(writer: Connection, file: DatabaseFile) {
    this.#writer = writer;
    this.#file = file;
    // If the disk cannot keep up, commits must wait for it after all.
    writer.database.pragma(`wal_autocheckpoint = ${2 * LOG_PAGES}`);
  }

  /** Not after the commit, where a fault would make stored work look failed. */
  beforeTransaction(): void {
    if (this.#copying) return;
    const isLong = (this.#writer.row<{ log: number }>("PRAGMA wal_checkpoint(NOOP)")?.log ?? 0) >= LOG_PAGES;
    // The log starts over only once all of it is copied. Under steady commits, only the writer can get that far.
    if (isLong && this.#hasCopied) checkpoint(this.#writer.database);
    else if (isLong) this.#copying = this.#copy();
    this.#hasCopied = false;
  }

  /** Calls `work` outside any transaction and checkpoint, as a checkpoint of its own needs. */
  async between<Result>(work: () => Result): Promise<Result> {
    while (this.#copying || this.#writer.database.inTransaction) await (this.#copying ?? nextTurn());
    return work();
  }

  async close(): Promise<void> {
    await this.#copying;
    await this.#thread?.terminate();
  }

  async #copy(): Promise<void> {
    // Whatever keeps the thread from its work, the writer then does it.
    await this.#copyOnThread().catch((error: unknown) => {
      this.onFault(error);
      return this.#thread?.terminate();
    });
    this.#hasCopied = true;
    this.#copying = undefined;
  }

  async #copyOnThread(): Promise<void> {
    for (let round = 0; round < ROUNDS; round++) {
      this.#thread ??= this.#start();
      this.#thread.postMessage(this.#writer.database.name);
      // Node keeps the process alive while this listens.
      await once(this.#thread, "message");
      // SQLite flushes the file only when it has caught up, which would leave all of that to the writer.
      await this.#file.flush();
    }
  }

  #start(): Worker {
    const thread = new Worker(packageFile("dist/store/sqlite/checkpoint-thread.js"));
    thread.unref();
    return thread.on("exit", () => {
      this.#thread = undefined;
    });
  }
}
