import { randomBytes } from "node:crypto";
import { rmSync, statfsSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { type Instant, SECOND } from "../core/time/units.ts";
import type { Log } from "../engine/environment.ts";
import type { LoopTask } from "../engine/loop.ts";
import { makeShrinkable, shrink } from "../store/sqlite/shrink.ts";
import { SqliteStore } from "../store/sqlite/sqlite-store.ts";
import type { Gathering } from "../store/store.ts";
import { prepareDatabaseFile } from "./data-directory.ts";
import { dataFiles } from "./data-files.ts";

const MEGABYTE = 1024 * 1024;
const RESERVE_BYTES = 32 * MEGABYTE;
const FULL_BELOW = MEGABYTE;
/** More than deleting the reserve frees, or it would be written again at once. */
const ROOMY_FROM = RESERVE_BYTES + 4 * MEGABYTE;
const MOST_PAGES = 2 ** 32 - 2;

/**
 * Opens the SQLite store, and looks after its disk. Deleting rows takes room in SQLite's log, so a reserve file holds some
 * back. On a full disk that file is deleted, and the database may not grow, which leaves the room to the log.
 */
export class DiskSpace implements LoopTask {
  readonly name = "check of the disk";
  readonly longestSleepMs = SECOND;
  readonly store: SqliteStore;
  readonly #dataDir: string;
  readonly #reserve: string;
  readonly #log: Log;
  #isFull = false;

  constructor(dataDir: string, gather: Gathering, log: Log) {
    this.#dataDir = dataDir;
    this.#reserve = dataFiles(dataDir).reserve;
    this.#log = log;
    if (this.#freeBytes() < FULL_BELOW) rmSync(this.#reserve, { force: true });
    const path = prepareDatabaseFile(dataDir);
    this.#makeShrinkable(path);
    this.store = new SqliteStore(path, gather);
    this.store.checkpointer.onFault = (error) =>
      log.warn(
        { err: error },
        "The thread of checkpoints failed. Until it works again, timers may run late under load.",
      );
  }

  async pass(): Promise<Instant | null> {
    if (!this.#hasReserve() || this.#freeBytes() < FULL_BELOW) {
      rmSync(this.#reserve, { force: true });
      this.#setFull(this.#freeBytes() < ROOMY_FROM);
      if (!this.#isFull) await this.#writeReserve();
    }
    const { writer, checkpointer } = this.store;
    // Deleted rows are overwritten through the log, which would keep as much room as pruning has freed.
    if (this.#isFull) await checkpointer.between(() => writer.exec("PRAGMA wal_checkpoint(TRUNCATE)"));
    return (await shrink(this.store)) ? 0 : null;
  }

  async close(): Promise<void> {
    await this.store.close();
    // Whatever part of it fits keeps room for the next start from other programs.
    if (this.#isFull) await this.#writeReserve().catch(() => undefined);
  }

  #setFull(isFull: boolean): void {
    if (isFull === this.#isFull) return;
    // SQLite takes a limit below the present size for that size.
    this.store.writer.exec(`PRAGMA max_page_count = ${isFull ? 1 : MOST_PAGES}`);
    this.#isFull = isFull;
    const details = { data_dir: this.#dataDir };
    if (!isFull) this.#log.info(details, "The disk has room again.");
    else this.#log.warn(details, "The disk is full. Free some space, or restart with a shorter --retention.");
  }

  #makeShrinkable(path: string): void {
    const notYet = "The database reuses its free space, but cannot give it back yet. The next start tries again";
    let isCopying = false;
    try {
      makeShrinkable(path, (bytes) => {
        const megabytes = Math.ceil(bytes / MEGABYTE);
        isCopying = this.#freeBytes() >= bytes + ROOMY_FROM;
        if (isCopying) this.#log.info({ megabytes }, "Copying the database once, so that it can shrink from now on.");
        else this.#log.warn({}, `${notYet}, and needs ${megabytes + ROOMY_FROM / MEGABYTE} MB free.`);
        return isCopying;
      });
    } catch (error) {
      // Opening the store tells of whatever went wrong earlier.
      if (isCopying) this.#log.warn({ err: error }, `${notYet}.`);
    }
  }

  #hasReserve(): boolean {
    return statSync(this.#reserve, { throwIfNoEntry: false })?.size === RESERVE_BYTES;
  }

  /** Random, since a file system may compress zeros away. */
  #writeReserve(): Promise<void> {
    const chunks = Array<Buffer>(RESERVE_BYTES / MEGABYTE).fill(randomBytes(MEGABYTE));
    return writeFile(this.#reserve, chunks, { mode: 0o600 });
  }

  #freeBytes(): number {
    const { blocks, bfree, bavail, bsize } = statfsSync(this.#dataDir);
    // Some file systems report no size at all.
    if (blocks === 0) return Number.POSITIVE_INFINITY;
    return (process.getuid?.() === 0 ? bfree : bavail) * bsize;
  }
}
