import { callServer } from "../call-server.ts";
import { runDetail } from "../display/run-state.ts";
import { statusSpan } from "../display/status.ts";
import { timeline } from "../display/timeline.ts";
import { secondIn } from "../display/times.ts";
import type { ServerFlags } from "../find-server.ts";
import { report, styled } from "../output.ts";

export async function showRun(id: string, flags: ServerFlags): Promise<void> {
  const run = await callServer(flags, (client) => client.getRun(id));
  report(flags, run, () => [
    [
      styled("bold", run.id),
      ` of ${run.automation}, version ${run.version}: `,
      statusSpan(run.status),
      run.waiting ? ` ${runDetail(run)}` : "",
    ],
    ...(run.finished_at === null ? [`Its deadline is ${secondIn(null, run.deadline)}.`] : []),
    "",
    ...timeline(run, { zone: null, isPreview: false }),
  ]);
}
