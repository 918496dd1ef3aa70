import { callServer } from "../call-server.ts";
import { runChanged } from "../display/run-state.ts";
import type { ServerFlags } from "../find-server.ts";
import { report } from "../output.ts";

interface WakeFlags extends ServerFlags {
  at?: string;
}

export async function wakeRun(id: string, flags: WakeFlags): Promise<void> {
  const { at } = flags;
  const run = await callServer(flags, (client) => client.wakeRun(id, { at }), { at: "--at" });
  report(flags, run, () => [runChanged(at === undefined ? "Woke" : "Moved the wake time of", run)]);
}
