// Gives a database's free pages back to the file system, by SQLite's incremental vacuum.
import { realpathSync, rmSync, statSync } from "node:fs";
import Database from "better-sqlite3";
import { replaceWithCopy } from "./copy.ts";
import { refuseIfForeign } from "./identity.ts";
import { lockDatabase } from "./lock.ts";
import { refuseIfMoved } from "./moved.ts";
import type { SqliteStore } from "./sqlite-store.ts";

const STEP = { pages: 256, ms: 10, pagesAtOnce: 16 };
/** In steady use new rows soon fill these, and moving pages into them would be work for nothing. */
const KEPT_FREE = { share: 0.01, least: 256, most: 16_384 };

/** Does one short step, and says whether there is more to do. */
export async function shrink(store: SqliteStore): Promise<boolean> {
  const { writer } = store;
  const kept = Math.min(Math.max(writer.pragma("page_count") * KEPT_FREE.share, KEPT_FREE.least), KEPT_FREE.most);
  const hasSpare = (): boolean => writer.pragma("freelist_count") > kept;
  if (!hasSpare() || writer.pragma("auto_vacuum") === 0) return false;
  await store.write(async () => {
    const end = performance.now() + STEP.ms;
    for (let pages = 0; pages < STEP.pages && hasSpare(); pages += STEP.pagesAtOnce) {
      writer.exec(`PRAGMA incremental_vacuum(${STEP.pagesAtOnce})`);
      if (performance.now() > end) break;
    }
  });
  if (hasSpare()) return true;
  // The file is cut only by a checkpoint.
  await store.checkpointer.between(() => writer.exec("PRAGMA wal_checkpoint(PASSIVE)"));
  return false;
}

/**
 * A file that was made in format 7 lacks the page map that shrinking needs, and only a new copy can have one.
 * `mayCopy` is given the copy's size in bytes. If this throws, the file is as it was.
 */
export function makeShrinkable(path: string, mayCopy: (bytes: number) => boolean): void {
  if (statSync(path).size === 0) return;
  const file = realpathSync(path);
  const partial = `${file}.partial`;
  const lock = lockDatabase(path);
  let database: Database.Database | undefined;
  try {
    // A kill during an earlier try leaves it behind.
    for (const left of [partial, `${partial}-journal`]) rmSync(left, { force: true });
    const source = new Database(file, { timeout: 0 });
    database = source;
    const setting = (name: string): number => source.pragma(name, { simple: true }) as number;
    if (setting("auto_vacuum") !== 0) return;
    refuseIfForeign(source);
    refuseIfMoved(source);
    if (!mayCopy((setting("page_count") - setting("freelist_count")) * setting("page_size"))) return;
    // This empties the log into the file, and fails while another program has the database open.
    source.pragma("journal_mode = DELETE");
    source.pragma("auto_vacuum = INCREMENTAL");
    replaceWithCopy(source, partial, file);
  } finally {
    database?.close();
    lock.close();
  }
}
