import type { Command } from "commander";
import { actInBulk, type BulkFlags, isOneRun } from "../bulk.ts";
import { callServer } from "../call-server.ts";
import { report } from "../output.ts";

export async function cancelRun(id: string | undefined, flags: BulkFlags, command: Command): Promise<void> {
  if (!isOneRun(id, flags, command)) return actInBulk("cancel", flags);
  const run = await callServer(flags, (client) => client.cancelRun(id));
  report(flags, run, () => [`Cancelled ${run.id} of ${run.automation}.`]);
}
