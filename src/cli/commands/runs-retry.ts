import type { Command } from "commander";
import { actInBulk, type BulkFlags, isOneRun } from "../bulk.ts";
import { callServer } from "../call-server.ts";
import { runChanged } from "../display/run-state.ts";
import { report } from "../output.ts";

export async function retryRun(id: string | undefined, flags: BulkFlags, command: Command): Promise<void> {
  if (!isOneRun(id, flags, command)) return actInBulk("retry", flags);
  const run = await callServer(flags, (client) => client.retryRun(id));
  report(flags, run, () => [runChanged("Retried", run)]);
}
