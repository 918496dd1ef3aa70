import { callServer } from "../call-server.ts";
import type { ServerFlags } from "../find-server.ts";
import { report } from "../output.ts";

export async function cancelRun(id: string, flags: ServerFlags): Promise<void> {
  const run = await callServer(flags, (client) => client.cancelRun(id));
  report(flags, run, () => [`Cancelled ${run.id} of ${run.automation}.`]);
}
