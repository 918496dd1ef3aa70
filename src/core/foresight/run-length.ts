// How long a forecast takes each run to last, from a preview that the user does not see.
import type { Automation, Step } from "../automation/automation.ts";
import type { Flow, FlowNode } from "../automation/flow.ts";
import { type Problem, warningAt } from "../problem.ts";
import { type Rehearsal, rehearse } from "../run/rehearse.ts";
import type { StepRecord } from "../run/run.ts";
import type { Suppositions } from "../schedule/forecast.ts";
import type { Instant } from "../time/units.ts";
import { quote } from "../wording.ts";

export interface RunLength extends Pick<Suppositions, "runTimeMs" | "endsWithAction"> {
  /** Why a real run may well take another time. */
  doubt?: Problem | undefined;
}

const AT_ONCE: RunLength = { runTimeMs: 0, endsWithAction: false };

export function previewedLength(automation: Automation, flow: Flow, rehearsal: Rehearsal): RunLength {
  const { run, history } = rehearse(automation, rehearsal);
  const records = run.progress.step ? [...history, run.progress.step] : history;
  const doubtAt = (id: string, reason: string): Problem => {
    const message = `How long a run takes is not known, so other ticks may overlap than those shown. ${reason}`;
    return warningAt(["steps", flow.byId.get(id)?.index as number], "run_time_unknown", message);
  };
  const actsAt = (at: Instant): boolean => records.some(({ attempts }) => attempts.at(-1)?.startedAt === at);

  // Actions succeed in a preview, so any other failure is for want of a value that a real run may have.
  const stuck = records.find(({ status, type }) => status === "failed" && type !== "fail");
  if (stuck) {
    const rest = shortestFrom(flow, stuck.id);
    return {
      runTimeMs: Math.min(stuck.startedAt - rehearsal.at + rest.runTimeMs, automation.timeLimitMs),
      endsWithAction: rest.endsWithAction || (rest.runTimeMs === 0 && actsAt(stuck.startedAt)),
      doubt: doubtAt(
        stuck.id,
        `Only fixed delays count from ${quote(stuck.id)} on, where a preview fails: ${stuck.error?.message}`,
      ),
    };
  }
  const finishedAt = run.finishedAt as Instant;
  const [doubt] = records.flatMap((record) => {
    const reason = whyOpenEnded(record, automation);
    return reason ? doubtAt(record.id, `The step ${quote(record.id)} ${reason}.`) : [];
  });
  return { runTimeMs: finishedAt - rehearsal.at, endsWithAction: actsAt(finishedAt), doubt };
}

function whyOpenEnded({ id, pollEndsAt }: StepRecord, { steps }: Automation): string | undefined {
  const { type, awaits, collects, calls, expressions } = steps.get(id) as Step;
  if (pollEndsAt !== undefined) return "asks until an answer is ready, and the first is taken to be";
  if (collects) return "collects events, and none is taken to come";
  if (awaits) return "waits for an event, and none is taken to come";
  if (calls?.waits) return "waits for the runs that it calls, which are taken to end at once";
  const readsAnswer = expressions
    .flatMap(({ expression }) => expression.reads)
    .some(([variable, source = "", field]) => variable === "steps" && steps.get(source)?.action && field !== "error");
  const decides =
    type === "delay" || (type === "branch" && [...steps.values()].some((step) => step.type === "delay" || step.awaits));
  return decides && readsAnswer ? "depends on an answer, which is taken to be an empty success" : undefined;
}

/** The least fixed waiting from a step to the end, if no step fails. */
function shortestFrom({ order, byId }: Flow, id: string): RunLength {
  const lengths = new Map<FlowNode | null | undefined, RunLength>();
  for (const node of order.toReversed()) {
    const ways = node.exits
      .filter(({ path }) => path[0] !== "on_error")
      .map(({ to, waitMs = node.definition?.fixedWaitMs ?? 0 }): RunLength => {
        const { runTimeMs, endsWithAction } = lengths.get(to) ?? AT_ONCE;
        const actsLast = runTimeMs === 0 && node.definition?.action !== undefined;
        return { runTimeMs: waitMs + runTimeMs, endsWithAction: endsWithAction || actsLast };
      });
    lengths.set(node, ways.sort((a, b) => a.runTimeMs - b.runTimeMs)[0] ?? AT_ONCE);
  }
  return lengths.get(byId.get(id)) ?? AT_ONCE;
}
