import { Refusal } from "../../core/problem.ts";
import { ACTIVE_STATUSES, isActive } from "../../core/run/run.ts";
import { plural } from "../../core/wording.ts";
import type { Actor } from "../../store/access.ts";
import type { DraftedAutomation, StoredAutomation } from "../../store/automations.ts";
import type { Audit } from "../../store/store.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import { EventsPending } from "../commit/obstacles.ts";
import type { Environment } from "../environment.ts";
import type { Expectation } from "../expectation.ts";
import { CalendarLoader } from "../resources/calendar-loader.ts";
import { assertUnneeded, assertUnused } from "../resources/resource-users.ts";
import { cancelOrExpire } from "../runs/move.ts";
import { liveSchedule, logDroppedTicks, plannedFrom } from "../schedules/planning.ts";
import { logResume, pauseEntry } from "../schedules/tick-log.ts";
import { assertExpectedDraft } from "./drafts.ts";
import { assertNotRetired, assertPublished, existingAutomation } from "./refusals.ts";
import type { VersionCache } from "./versions.ts";

const CANCELS_PER_COMMIT = 250;
const MOST_COUNTED = 10_000;

/** Cancelling active runs takes commits of its own before the deletion. `begun` is written with the first. */
interface DeletionAudit {
  begun: Audit | undefined;
  done: Audit | undefined;
}

/** Pauses, resumes and deletes automations. */
export class Lifecycle {
  readonly #environment: Environment;
  readonly #writer: BatchWriter;
  readonly #versions: VersionCache;
  readonly #onPlanned: (automation: StoredAutomation) => void;

  constructor(
    environment: Environment,
    writer: BatchWriter,
    versions: VersionCache,
    onPlanned: (automation: StoredAutomation) => void,
  ) {
    this.#environment = environment;
    this.#writer = writer;
    this.#versions = versions;
    this.#onPlanned = onPlanned;
  }

  async setState(
    workspaceId: number,
    name: string,
    state: "active" | "paused",
    expected?: Expectation,
    audit?: Audit,
    actor?: Actor,
  ): Promise<DraftedAutomation> {
    const { store, clock } = this.#environment;
    const automation = await store.write(async (transaction) => {
      const found = existingAutomation(await transaction.automations.findForUpdate(workspaceId, name), name);
      assertExpectedDraft(found, expected);
      assertPublished(found);
      assertNotRetired(found);
      if (found.state === state) return found;
      const now = clock.now();
      const versions = this.#versions.within(transaction.automations);
      await logDroppedTicks(transaction, found, versions, now);
      if (state === "active") await logResume(transaction, found, now);
      else if (found.schedule)
        await transaction.ticks.beginPause({ automation: found, tick: pauseEntry(null, actor, now) });
      const schedule = state === "active" ? await liveSchedule(found, versions, new CalendarLoader(transaction)) : null;
      const changed = plannedFrom({ ...found, state, updatedAt: now }, schedule, now);
      await transaction.automations.update(changed);
      return changed;
    }, audit);
    this.#onPlanned(automation);
    return automation;
  }

  /** Its finished runs stay until retention removes them. */
  async delete(
    workspaceId: number,
    name: string,
    cancelRuns: boolean,
    expected?: Expectation,
    audit?: DeletionAudit,
  ): Promise<void> {
    await assertUnneeded(this.#environment.store.read, { workspaceId, kind: "automation", name }, "deleted");
    // A backlog of events can start runs after the last ones were cancelled.
    for (let begun = audit?.begun; ; ) {
      try {
        return await this.#deleteIdle(workspaceId, name, expected, audit?.done);
      } catch (error) {
        if (error instanceof EventsPending) await this.#writer.deliver(error.lane);
        else if (cancelRuns && error instanceof Refusal && error.code === "has_active_runs") {
          await this.#stopAllRuns(workspaceId, name, expected, begun);
          begun = undefined;
        } else throw error;
      }
    }
  }

  #deleteIdle(workspaceId: number, name: string, expected?: Expectation, audit?: Audit): Promise<void> {
    const { store, clock } = this.#environment;
    return store.write(async (transaction) => {
      const { automations, runs, deliveries, listeners, watches, ticks } = transaction;
      const found = existingAutomation(await automations.findForUpdate(workspaceId, name), name);
      assertExpectedDraft(found, expected);
      await assertUnused(transaction, { workspaceId, kind: "automation", name }, "deleted");
      const filter = { workspaceId, automationId: found.id, statuses: ACTIVE_STATUSES };
      const active = await runs.countUpTo(filter, MOST_COUNTED);
      if (active > 0) {
        const count = `${active === MOST_COUNTED ? "at least " : ""}${plural(active, "active run")}`;
        const message = `"${name}" has ${count}. Wait for the end, or delete it with its runs cancelled.`;
        throw new Refusal("conflict", "has_active_runs", message);
      }
      const [[lane] = []] = await deliveries.oldestLanes([{ automationId: found.id, except: [], limit: 1 }]);
      if (lane) throw new EventsPending(lane);
      const now = clock.now();
      await listeners.setTrigger(found, []);
      await watches.expectSuccess(found, null, now);
      await ticks.endPause({ automationId: found.id, key: null }, now);
      await automations.update(plannedFrom({ ...found, state: "deleted" as const, updatedAt: now }, null, now));
    }, audit);
  }

  /** Unless retired, it is paused first, so that no new run comes while the cancelling takes several commits. */
  async #stopAllRuns(workspaceId: number, name: string, expected?: Expectation, audit?: Audit): Promise<void> {
    const { store } = this.#environment;
    const found = await store.read.automations.find(workspaceId, name);
    const { id } =
      found?.state === "retired"
        ? await store.write(async () => found, audit)
        : await this.setState(workspaceId, name, "paused", expected, audit);
    const filter = { workspaceId, automationId: id, statuses: ACTIVE_STATUSES };
    for (;;) {
      const { items } = await store.read.runs.list(filter, { limit: CANCELS_PER_COMMIT });
      if (items.length === 0) return;
      await this.#writer.changeRuns("operators", items, (batch, run) => {
        if (isActive(run)) cancelOrExpire(batch, run, { reason: "operator", id: null });
      });
    }
  }
}
