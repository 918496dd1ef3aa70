import { ApiError } from "../../client/errors.ts";
import { callServer } from "../call-server.ts";
import type { ServerFlags } from "../find-server.ts";
import { report } from "../output.ts";

interface DeleteFlags extends ServerFlags {
  cancelRuns?: boolean;
}

export async function deleteAutomation(name: string, flags: DeleteFlags): Promise<void> {
  try {
    await callServer(flags, (client) => client.deleteAutomation(name, { cancel_runs: flags.cancelRuns }));
  } catch (error) {
    if (!(error instanceof ApiError) || error.failure.code !== "has_active_runs") throw error;
    // The server's own fix names a query parameter.
    const detail = `${name} has active runs. Wait for them to end, or add --cancel-runs.`;
    throw new ApiError({ ...error.failure, detail });
  }
  report(flags, { name, deleted: true }, () => [`Deleted ${name}.`]);
}
