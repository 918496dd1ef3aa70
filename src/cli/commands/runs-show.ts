import { callServer } from "../call-server.ts";
import { runDetail } from "../display/run-state.ts";
import { statusSpan } from "../display/status.ts";
import { stepLines, timeline } from "../display/timeline.ts";
import { secondIn } from "../display/times.ts";
import type { ServerFlags } from "../find-server.ts";
import { invocation } from "../invocation.ts";
import { print, printJson, report, styled } from "../output.ts";
import { nextPageHint, PAGE_ORIGINS, type PageFlags } from "../paging.ts";

const TELLING = { zone: null, isPreview: false };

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
    ...timeline(run, TELLING),
    ...(run.steps_omitted ? ["", styled("dim", `For all of its steps: ${invocation()} runs steps ${run.id}`)] : []),
  ]);
}

export async function listSteps(id: string, flags: PageFlags): Promise<void> {
  const { limit, cursor } = flags;
  const page = await callServer(flags, (client) => client.listSteps(id, { limit, cursor }), PAGE_ORIGINS);
  if (flags.json) return printJson(page);
  if (page.data.length === 0) return print(["No steps."]);
  const run = await callServer(flags, (client) => client.getRun(id));
  print([...stepLines(page.data, run, TELLING), ...nextPageHint(page, "later")]);
}
