import { ApiError } from "../client/errors.ts";
import type { AutomationView } from "../contract/automations.ts";
import { callServer } from "./call-server.ts";
import type { ServerFlags } from "./find-server.ts";

/** The zone in which to show occurrences. A key's log outlasts its schedule, and then the trigger's zone serves. */
export async function zoneOfSchedule(
  { name, schedule }: AutomationView,
  flags: ServerFlags & { key?: string },
): Promise<string | undefined> {
  const { key } = flags;
  if (key === undefined) return schedule?.timezone;
  const own = await callServer(flags, (client) =>
    client.getSchedule(name, key).catch((error: unknown) => {
      if (error instanceof ApiError && error.failure.status === 404) return undefined;
      throw error;
    }),
  );
  return own?.timezone ?? schedule?.timezone;
}
