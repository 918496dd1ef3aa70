import { matchesInWords } from "../../contract/words.ts";
import { callServer } from "../call-server.ts";
import { runDetail } from "../display/run-state.ts";
import { statusSpan } from "../display/status.ts";
import { table } from "../display/table.ts";
import { secondIn } from "../display/times.ts";
import type { ServerFlags } from "../find-server.ts";
import { report } from "../output.ts";
import { nextPageHint, PAGE_ORIGINS, type PageFlags } from "../paging.ts";
import { filterOf, filterOrigins, isFiltered, type RunFilterFlags } from "../run-filter.ts";

export async function listRuns(flags: PageFlags & RunFilterFlags): Promise<void> {
  const { limit, cursor } = flags;
  const origins = { ...PAGE_ORIGINS, ...filterOrigins() };
  const page = await callServer(flags, (client) => client.listRuns({ ...filterOf(flags), limit, cursor }), origins);
  report(flags, page, () => {
    if (page.data.length === 0) return [isFiltered(flags) ? "No run matches." : "There are no runs yet."];
    const rows = page.data.map((run) => [
      run.id,
      run.automation,
      run.key ?? "",
      secondIn(null, run.accepted_at),
      statusSpan(run.status),
      runDetail(run),
    ]);
    return [...table(rows, ["run", "automation", "key", "accepted", "status", ""]), ...nextPageHint(page)];
  });
}

export async function countRuns(flags: ServerFlags & RunFilterFlags): Promise<void> {
  const count = await callServer(flags, (client) => client.countRuns(filterOf(flags)), filterOrigins());
  report(flags, count, () => [`${matchesInWords(count, "run")}.`]);
}
