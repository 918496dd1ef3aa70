import { plural } from "../../core/wording.ts";
import { callServer } from "../call-server.ts";
import { outlook } from "../display/automation.ts";
import type { ServerFlags } from "../find-server.ts";
import { invocation } from "../invocation.ts";
import { report } from "../output.ts";

export async function resume(name: string, flags: ServerFlags): Promise<void> {
  const automation = await callServer(flags, (client) => client.resumeAutomation(name));
  const { count } = await callServer(flags, (client) => client.countMissedEvents(name));
  const missed = [
    `${plural(count, "event")} came while it was paused, and started nothing.`,
    `To replay: ${invocation()} events replay --missed --automation ${name}`,
  ];
  report(flags, automation, () => [`${name} is active.`, ...outlook(automation), ...(count > 0 ? missed : [])]);
}
