import type { Command } from "commander";
import type { BulkFlags } from "../bulk.ts";
import { actInBulk, isOneRun } from "../bulk.ts";
import { callServer } from "../call-server.ts";
import { runChanged } from "../display/run-state.ts";
import { report } from "../output.ts";

export async function upgradeRun(id: string | undefined, flags: BulkFlags, command: Command): Promise<void> {
  if (!isOneRun(id, flags, command)) return actInBulk("upgrade", flags);
  const run = await callServer(flags, (client) => client.upgradeRun(id, {}));
  report(flags, run, () => [runChanged(`Version ${run.version} now runs`, run)]);
}
