import { dayUsesIn } from "../../core/days/day-lists.ts";
import type { PlanRequest } from "../../core/foresight/plan.ts";
import { isObject } from "../../core/json.ts";
import { formatBytes, LIMITS } from "../../core/limits.ts";
import { eventKeyOf } from "../../core/links/event-key.ts";
import { Refusal } from "../../core/problem.ts";
import type { ListRef } from "../../core/run/lists.ts";
import type { Standing } from "../../core/run/rehearse.ts";
import type { Run } from "../../core/run/run.ts";
import type { Instant } from "../../core/time/units.ts";
import type { StoredVersion } from "../../store/automations.ts";
import type { StoredEvent } from "../../store/events.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Reads } from "../../store/store.ts";
import { withCalled } from "../automations/called.ts";
import { calendarsNamedIn } from "../automations/checker.ts";
import { CalendarLoader } from "../resources/calendar-loader.ts";
import { varsOf } from "../resources/variables.ts";

const EVENTS_READ = 1000;

/** All that it takes to preview a run from where it stands. `planned` has the runs whose end has been previewed already. */
export async function planRequestOf(read: Reads, run: StoredRun, planned: Run[], now: Instant): Promise<PlanRequest> {
  const { workspaceId, automationId, version } = run;
  const { definition } = (await read.automations.version(automationId, version)) as StoredVersion;
  const called = [...(await withCalled(read, workspaceId, [definition])).values()].filter(
    (each) => each !== definition,
  );
  const uses = [definition, ...called].flatMap(dayUsesIn);
  return {
    standing: {
      run,
      events: await awaitedEvents(read, run),
      lists: await listsOf(read, run),
      called: await callOf(read, run, planned),
    },
    definition,
    called,
    vars: await varsOf(read, workspaceId),
    dayLists: await calendarsNamedIn(uses, new CalendarLoader(read), workspaceId),
    now,
  };
}

/** Those that have come early, for a wait that the run has yet to reach. */
async function awaitedEvents({ events }: Reads, run: StoredRun): Promise<StoredEvent[]> {
  const [{ workspaceId }, { inbox }, key] = [run, run.progress, eventKeyOf(run)];
  if (key === null || !inbox?.awaited.length) return [];
  const range = { workspaceId, key, types: inbox.awaited, after: inbox.keepsAfter ?? inbox.after, limit: EVENTS_READ };
  return (await events.following([range]))[0]?.items ?? [];
}

async function listsOf({ lists }: Reads, { id, progress }: StoredRun): Promise<Standing["lists"]> {
  const { step, outputs, inbox } = progress;
  const inProgress = step &&
    (step.calling || step.paging) && { position: step.position, field: "items", count: LIMITS.listItems, size: 0 };
  const all = [
    ...outputs.map(([, packed]) => isObject(packed) && packed.list),
    step?.list,
    inbox?.collector?.list,
    inProgress,
  ];
  const refs = new Map((all.filter(Boolean) as ListRef[]).map((list) => [list.position, list]));
  if ([...refs.values()].reduce((sum, { size }) => sum + size, 0) > LIMITS.pageBytes)
    throw new Refusal("conflict", "too_large", `Its lists are larger than ${formatBytes(LIMITS.pageBytes)}.`);
  const read: Standing["lists"] = [];
  for (const [position, list] of refs) read.push([position, await lists.read(id, list, 2 * LIMITS.pageBytes)]);
  return read;
}

async function callOf(
  { calls }: Reads,
  { id: runId, progress: { step } }: StoredRun,
  planned: Run[],
): Promise<Standing["called"]> {
  const [call] = step?.calling ? await calls.findEach([{ runId, position: step.position }]) : [];
  const isChild = ({ trigger: { parent } }: Run): boolean =>
    parent?.runId === runId && parent.position === step?.position;
  return call && { count: call.cursor, children: planned.filter(isChild) };
}
