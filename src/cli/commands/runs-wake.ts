import type { Command } from "commander";
import type { BelfryClient } from "../../client/client.ts";
import { currentStepOf } from "../../client/current-step.ts";
import type { RunView } from "../../core/run/view.ts";
import { HOUR } from "../../core/time/units.ts";
import { actInBulk, type BulkFlags, isOneRun } from "../bulk.ts";
import { callServer } from "../call-server.ts";
import { runChanged } from "../display/run-state.ts";
import { report, styled } from "../output.ts";

const REPEAT_MS = HOUR;

interface WakeFlags extends BulkFlags {
  step?: string;
}

export async function wakeRun(id: string | undefined, flags: WakeFlags, command: Command): Promise<void> {
  const { at, step } = flags;
  if (!isOneRun(id, flags, command)) {
    if (step !== undefined) command.error("error: --step names the step of one run, and takes that run's id");
    return actInBulk("wake", flags);
  }
  const wake = async (client: BelfryClient): Promise<[RunView, string[]]> => {
    const seen = step ?? stepToWake(await client.getRun(id), command);
    const { warnings } = await client.getWakeWarnings(id, { at });
    return [await client.wakeRun(id, { at, step: seen }), warnings];
  };
  const [run, warnings] = await callServer(flags, wake, { at: "--at", step: "--step" });
  report(flags, run, () => [
    runChanged(at === undefined ? "Woke" : "Moved the wake time of", run),
    ...warnings.map((warning) => styled("yellow", warning)),
  ]);
}

function stepToWake(run: RunView, command: Command): string | undefined {
  const [current, woken] = [currentStepOf(run), justWokenStepOf(run)];
  if (current !== undefined && woken !== undefined)
    command.error(
      `error: the run was just woken at ${woken}, and is at ${current} now. To wake that too, add --step ${current}`,
    );
  return current;
}

/** The command may be a repeat, typed by someone who has not seen the run go on. */
function justWokenStepOf({ steps }: RunView): string | undefined {
  const isRecent = (at: string | null): boolean => at !== null && Date.now() - Date.parse(at) < REPEAT_MS;
  return steps.find(({ moved_from, finished_at }) => moved_from != null && isRecent(finished_at))?.id;
}
