import type { Command } from "commander";
import { actInBulk, type BulkFlags, isOneRun } from "../bulk.ts";
import { callServer } from "../call-server.ts";
import { runChanged } from "../display/run-state.ts";
import { report } from "../output.ts";

export async function wakeRun(id: string | undefined, flags: BulkFlags, command: Command): Promise<void> {
  if (!isOneRun(id, flags, command)) return actInBulk("wake", flags);
  const { at } = flags;
  const run = await callServer(flags, (client) => client.wakeRun(id, { at }), { at: "--at" });
  report(flags, run, () => [runChanged(at === undefined ? "Woke" : "Moved the wake time of", run)]);
}
