// `secure_delete` overwrites what is deleted. But as SQLite moves rows between pages, it leaves copies in the gap between a
// page's pointers and its rows. Only VACUUM removes those, and it would stop all work for as long as it takes. SQLite never
// reads a gap, so this fills the gaps with zeros in the file itself, and a crash halfway harms nothing.
// The layout is that of https://www.sqlite.org/fileformat.html.
import { readSync, writeSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Checkpointer } from "./checkpointer.ts";
import type { Connection } from "./connection.ts";
import type { DatabaseFile } from "./database-file.ts";

const STEP_BYTES = 4 * 1024 * 1024;
const FILE_HEADER_BYTES = 100;
/** By the first byte of a b-tree's page. */
const HEADER_BYTES: Record<number, number | undefined> = { 2: 12, 5: 12, 10: 8, 13: 8 };
/** Other pages begin with a page number. From here on, its first byte could be one of those above. */
const MOST_PAGES = 2 ** 25;
/** The page at this offset is for locks, and is never used. */
const LOCK_OFFSET = 2 ** 30;
const ZEROS = Buffer.alloc(65_536);

interface Layout {
  pageBytes: number;
  hasPointerMaps: boolean;
}

/** From the end, since shrinking moves pages toward the start. False if it could not go through the whole file. */
export async function overwriteLeftovers(
  writer: Connection,
  checkpointer: Checkpointer,
  file: DatabaseFile,
): Promise<boolean> {
  const layout = { pageBytes: writer.pragma("page_size"), hasPointerMaps: writer.pragma("auto_vacuum") !== 0 };
  const pages = writer.pragma("page_count");
  if (pages >= MOST_PAGES) return false;
  const buffer = Buffer.alloc(STEP_BYTES);
  const clearFrom = (offset: number): boolean => {
    // Neither the log nor the cache may keep a page as it was, or a later write would bring that back.
    if (!writer.database.open || writer.pragma("wal_checkpoint(TRUNCATE)") !== 0) return false;
    clearGaps(file.descriptor, buffer, offset, layout);
    writer.exec("PRAGMA shrink_memory");
    return true;
  };
  for (let step = Math.floor((pages * layout.pageBytes) / STEP_BYTES); step >= 0; step--) {
    await nextTurn();
    if (!(await checkpointer.between(() => clearFrom(step * STEP_BYTES)))) return false;
  }
  await file.flush();
  return true;
}

function clearGaps(file: number, buffer: Buffer, from: number, layout: Layout): void {
  const { pageBytes } = layout;
  const first = from === LOCK_OFFSET ? pageBytes : 0;
  const end = first + readSync(file, buffer, first, STEP_BYTES - first, from + first);
  for (let at = first; at + pageBytes <= end; at += pageBytes) {
    const number = (from + at) / pageBytes + 1;
    if (isPointerMap(number, layout)) continue;
    const page = buffer.subarray(at, at + pageBytes);
    const gap = gapOf(page, number === 1 ? FILE_HEADER_BYTES : 0);
    if (gap && !gap.equals(ZEROS.subarray(0, gap.length)))
      writeSync(file, ZEROS, 0, gap.length, from + gap.byteOffset - buffer.byteOffset);
  }
}

function gapOf(page: Buffer, header: number): Buffer | undefined {
  const headerBytes = HEADER_BYTES[page.readUInt8(header)];
  if (headerBytes === undefined) return undefined;
  const [cells, contentStart] = [page.readUInt16BE(header + 3), page.readUInt16BE(header + 5) || page.length];
  return page.subarray(header + headerBytes + 2 * cells, contentStart);
}

function isPointerMap(number: number, { pageBytes, hasPointerMaps }: Layout): boolean {
  if (!hasPointerMaps || number < 2) return false;
  const stride = Math.floor(pageBytes / 5) + 1;
  const usual = number - ((number - 2) % stride);
  return number === (usual === LOCK_OFFSET / pageBytes + 1 ? usual + 1 : usual);
}
