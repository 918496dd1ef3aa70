import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { callServer } from "../call-server.ts";
import { Failure } from "../failure.ts";
import type { ServerFlags } from "../find-server.ts";
import { print } from "../output.ts";
import { filterOf, filterOrigins, type RunFilterFlags } from "../run-filter.ts";

export async function exportRuns(flags: ServerFlags & RunFilterFlags): Promise<void> {
  const response = await callServer(flags, (client) => client.exportRuns(filterOf(flags)), filterOrigins());
  const csv = Readable.from(response.body ?? [], { objectMode: false });
  try {
    // A file gets the bytes as they are, and a terminal no control character of a user's.
    if (process.stdout.isTTY)
      for await (const line of createInterface({ input: csv })) print([line.replace(/^\uFEFF/, "")]);
    else await pipeline(csv, process.stdout, { end: false });
  } catch (error) {
    // A failure to write is reported where all output is watched.
    if ((error as NodeJS.ErrnoException).syscall === "write") return;
    throw new Failure("export_cut_off", "The connection broke, so the export is incomplete. Run it again.");
  }
}
