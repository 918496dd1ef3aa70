import { callServer } from "../call-server.ts";
import { runChanged } from "../display/run-state.ts";
import type { ServerFlags } from "../find-server.ts";
import { report } from "../output.ts";

export async function retryRun(id: string, flags: ServerFlags): Promise<void> {
  const run = await callServer(flags, (client) => client.retryRun(id));
  report(flags, run, () => [runChanged("Retried", run)]);
}
