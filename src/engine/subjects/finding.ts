// Finds what belongs to a subject although it does not carry that subject.
import { setImmediate as yieldTurn } from "node:timers/promises";
import type { Automation } from "../../core/automation/automation.ts";
import { USES } from "../../core/event/effect.ts";
import { expressionsIn } from "../../core/expression/fields.ts";
import { ACTIVE_STATUSES } from "../../core/run/run.ts";
import type { SubjectOrder } from "../../core/run/subject.ts";
import { withOwnSubject } from "../../core/run/subject.ts";
import type { Instant } from "../../core/time/units.ts";
import type { EffectTrace, EventTrace, ScheduleTrace, SubjectId } from "../../store/erasure.ts";
import type { Page } from "../../store/page.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { StoredSchedule } from "../../store/schedules.ts";
import type { Reads } from "../../store/store.ts";
import type { Versions } from "../automations/versions.ts";
import { varsOf } from "../resources/variables.ts";

const EFFECTS_PER_READ = 10_000;
const ROWS_PER_READ = 250;

export async function effectsOn({ erasure }: Reads, runIds: string[]): Promise<EffectTrace[]> {
  const found: EffectTrace[] = [];
  for (let after: number | null = 0; after !== null && runIds.length > 0; await yieldTurn()) {
    const page: Page<EffectTrace> = await erasure.effectsOn(runIds, after, EFFECTS_PER_READ);
    for (const effect of page.items) found.push(effect);
    after = page.next;
  }
  return found;
}

/** Sorts the events that have had these effects on the subject's runs. Its own are in neither list. */
export async function usedEvents(
  read: Reads,
  subject: SubjectId,
  effects: EffectTrace[],
): Promise<{ unshared: EventTrace[]; shared: EventTrace[] }> {
  const uses = effects.filter(({ outcome }) => USES.includes(outcome));
  const starts = new Set(uses.filter(({ outcome }) => outcome === "started").map(({ seq }) => seq));
  const [unshared, shared]: [EventTrace[], EventTrace[]] = [[], []];
  for (const seqs of chunksOf([...new Set(uses.map(({ seq }) => seq))], ROWS_PER_READ)) {
    for (const event of await read.erasure.usedEvents(subject, seqs)) {
      if (event.subject === subject.subject) continue;
      // Another subject's event is that one's record, unless this subject was mapped from its data.
      const isAnothers = event.subject !== null && !starts.has(event.seq);
      (event.isShared || isAnothers || (await isAwaited(read, subject, event)) ? shared : unshared).push(event);
    }
    await yieldTurn();
  }
  return { unshared, shared };
}

/** Whether another's run with its key may yet come to a wait that takes it. */
async function isAwaited(
  { runs }: Reads,
  { workspaceId, subject }: SubjectId,
  { key, type, seq }: EventTrace,
): Promise<boolean> {
  if (key === null) return false;
  const { items, next } = await runs.list({ workspaceId, key, statuses: ACTIVE_STATUSES }, { limit: ROWS_PER_READ });
  const mayTake = ({ subject: own, progress: { inbox } }: StoredRun): boolean =>
    own !== subject && inbox !== undefined && inbox.awaited.includes(type) && (inbox.keepsAfter ?? inbox.after) < seq;
  return next !== null || items.some(mayTake);
}

/** The schedules whose runs would get the subject from `settings.subject`. No index can find them, so all are tried. */
export async function mappedSchedules(
  read: Reads,
  versions: Versions,
  { workspaceId, subject }: SubjectId,
  now: Instant,
): Promise<ScheduleTrace[]> {
  const found: ScheduleTrace[] = [];
  for (const { id: automationId, version } of await read.automations.everKeyed(workspaceId)) {
    const automation = await versions.get(automationId, version as number);
    if (!tellsSchedulesApart(automation)) continue;
    const context = { automation, vars: await varsOf(read, workspaceId), now };
    for (let before: string | null | undefined; before !== null; await yieldTurn()) {
      const page: Page<StoredSchedule, string> = await read.schedules.list(automationId, "", {
        limit: ROWS_PER_READ,
        before,
      });
      for (const { key, data, subject: own = null } of page.items) {
        const order: SubjectOrder = { key, trigger: { type: "schedule", data, scheduledAt: now } };
        if (withOwnSubject(order, context).subject === subject) found.push({ automationId, key, subject: own });
      }
      before = page.next;
    }
  }
  return found;
}

/** A mapping that reads neither key nor data, such as whoever is on call, makes no schedule a subject's own. */
function tellsSchedulesApart({ subject }: Automation): boolean {
  return expressionsIn(subject).some(({ expression }) =>
    expression.reads.some(
      ([variable, name = "data"]) => variable === "run" || (variable === "trigger" && name === "data"),
    ),
  );
}

export function chunksOf<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
