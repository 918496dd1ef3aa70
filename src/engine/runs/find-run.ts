import { Refusal } from "../../core/problem.ts";
import type { StepRecord } from "../../core/run/run.ts";
import { quote } from "../../core/wording.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Reads } from "../../store/store.ts";

export interface RunWithHistory {
  run: StoredRun;
  history: StepRecord[];
}

export async function findRun({ runs }: Reads, workspaceId: number, id: string): Promise<RunWithHistory> {
  const found = await runs.findWithHistory(id);
  assertOwn(found?.run, workspaceId, id);
  return found as RunWithHistory;
}

export function assertOwn(run: StoredRun | undefined, workspaceId: number, id: string): asserts run is StoredRun {
  if (run?.workspaceId === workspaceId) return;
  // The web app shows only the end of an id.
  const why = id.startsWith("run_")
    ? "Finished runs are removed after the retention period."
    : 'Give the whole id, which starts with "run_". A search of the runs finds it by its last six characters.';
  throw new Refusal("not_found", "run_not_found", `There is no run ${quote(id)}. ${why}`);
}
