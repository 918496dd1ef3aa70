import { randomUUID } from "node:crypto";
import { MoveTarget } from "../store/postgres/move-target.ts";
import { MoveSource } from "../store/sqlite/move-source.ts";
import { readMoveMark, refuseIfMoved, writeMoveMark } from "../store/sqlite/moved.ts";
import { existingDatabase, explaining } from "./maintenance.ts";
import { StartFailure } from "./start-failure.ts";

export type OnProgress = (rows: number, allRows: number) => void;

export interface Moved {
  /** The target's description. */
  database: string;
  rows: number;
}

/** Wherever it is cut off, at most one of the two databases can be served, and repeating it finishes it. */
export function moveToPostgres(dataDir: string, databaseUrl: string, onProgress: OnProgress): Promise<Moved> {
  return withSource(dataDir, async (source) => {
    const target = new MoveTarget(databaseUrl);
    try {
      return await move(source, target, onProgress);
    } finally {
      await target.close();
    }
  });
}

/** Lets the SQLite database be served again, as it was before the move. Gives the description of the target. */
export function undoMove(dataDir: string): Promise<string> {
  return withSource(dataDir, async ({ database }) => {
    const mark = readMoveMark(database);
    if (mark === undefined) throw new StartFailure(`${database.name} has not moved, so there is nothing to undo.`);
    writeMoveMark(database, undefined);
    return mark.to;
  });
}

async function move(source: MoveSource, target: MoveTarget, onProgress: OnProgress): Promise<Moved> {
  const earlier = readMoveMark(source.database);
  if (earlier?.isDone || earlier?.to !== target.description) refuseIfMoved(source.database);
  const mark = earlier ?? { id: randomUUID(), to: target.description, isDone: false };
  const allRows = source.countRows();
  if (await target.begin(mark.id)) {
    // The target is empty, so an earlier try never committed. Its mark must not be copied.
    writeMoveMark(source.database, undefined);
    await copy(source, target, onProgress);
    await target.complete(mark.id, source.lastIds());
    writeMoveMark(source.database, mark);
    await target.commit();
  }
  writeMoveMark(source.database, { ...mark, isDone: true });
  return { database: target.description, rows: earlier ? allRows - 1 : allRows };
}

async function copy(source: MoveSource, target: MoveTarget, onProgress: OnProgress): Promise<void> {
  const allRows = source.countRows();
  let copied = 0;
  for (const [shape, rows] of source.batches()) {
    await target.insert(shape, rows);
    copied += rows.length;
    onProgress(copied, allRows);
  }
}

function withSource<Result>(dataDir: string, work: (source: MoveSource) => Promise<Result>): Promise<Result> {
  return explaining(`use the database in ${dataDir}`, async () => {
    const source = new MoveSource(existingDatabase(dataDir));
    try {
      return await work(source);
    } finally {
      source.close();
    }
  });
}
