import { callServer } from "../call-server.ts";
import { outlook } from "../display/automation.ts";
import type { ServerFlags } from "../find-server.ts";
import { report } from "../output.ts";

export async function resume(name: string, flags: ServerFlags): Promise<void> {
  const automation = await callServer(flags, (client) => client.resume(name));
  report(flags, automation, () => [`${name} is active.`, ...outlook(automation)]);
}
