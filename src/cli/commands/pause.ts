import { callServer } from "../call-server.ts";
import type { ServerFlags } from "../find-server.ts";
import { report } from "../output.ts";

export async function pause(name: string, flags: ServerFlags): Promise<void> {
  const automation = await callServer(flags, (client) => client.pauseAutomation(name));
  report(flags, automation, () => [`${name} is paused. It starts no new runs, and those under way go on.`]);
}
