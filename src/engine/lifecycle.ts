import { Refusal } from "../core/problem.ts";
import { ACTIVE_STATUSES, isActive } from "../core/run/run.ts";
import type { Instant } from "../core/time/units.ts";
import { plural } from "../core/wording.ts";
import type { DraftedAutomation, StoredAutomation } from "../store/automations.ts";
import type { Reads } from "../store/store.ts";
import { cancelOrExpire } from "./advance.ts";
import { Almanacs } from "./almanacs.ts";
import { assertExpectedDraft } from "./drafts.ts";
import type { Environment } from "./environment.ts";
import type { Expectation } from "./expectation.ts";
import type { Ledger } from "./ledger.ts";
import { liveSchedule, logDroppedTicks, plannedFrom, withPlan } from "./planning.ts";
import { assertPublished, existingAutomation } from "./refusals.ts";
import type { VersionCache } from "./versions.ts";

const CANCELS_PER_COMMIT = 500;

/** Pauses, resumes and deletes automations. */
export class Lifecycle {
  readonly #environment: Environment;
  readonly #ledger: Ledger;
  readonly #versions: VersionCache;
  readonly #onPlanned: (dueAt: Instant | null) => void;

  constructor(
    environment: Environment,
    ledger: Ledger,
    versions: VersionCache,
    onPlanned: (dueAt: Instant | null) => void,
  ) {
    this.#environment = environment;
    this.#ledger = ledger;
    this.#versions = versions;
    this.#onPlanned = onPlanned;
  }

  async setState(
    workspaceId: number,
    name: string,
    state: "active" | "paused",
    expected?: Expectation,
  ): Promise<DraftedAutomation> {
    const { store, clock } = this.#environment;
    const automation = await store.write(async (transaction) => {
      const found = existingAutomation(await transaction.automations.findDrafted(workspaceId, name), name);
      assertExpectedDraft(found, expected);
      assertPublished(found);
      if (found.state === state) return found;
      const now = clock.now();
      const versions = this.#versions.within(transaction.automations);
      await logDroppedTicks(transaction, found, versions, now);
      const schedule = state === "active" ? await liveSchedule(found, versions, new Almanacs(transaction)) : null;
      const changed = plannedFrom({ ...found, state, updatedAt: now }, schedule, now);
      await transaction.automations.update(changed);
      return changed;
    });
    this.#onPlanned(automation.tickDueAt);
    return automation;
  }

  /** Its finished runs stay until retention removes them. */
  async delete(workspaceId: number, name: string, cancelRuns: boolean, expected?: Expectation): Promise<void> {
    const { store, clock } = this.#environment;
    if (cancelRuns) await this.#stopAllRuns(workspaceId, name, expected);
    await store.write(async (transaction) => {
      const found = existingAutomation(await transaction.automations.find(workspaceId, name), name);
      assertExpectedDraft(found, expected);
      const active = await countActive(transaction, found);
      if (active > 0) {
        const message = `"${name}" has ${plural(active, "active run")}. Wait for the end, or delete it with its runs cancelled.`;
        throw new Refusal("conflict", "has_active_runs", message);
      }
      await transaction.listeners.setTrigger(found, []);
      await transaction.watches.expectSuccess(found, null, clock.now());
      await transaction.automations.update(withPlan({ ...found, state: "deleted", updatedAt: clock.now() }, null));
    });
  }

  /** It is paused first, so that no new run comes while the cancelling takes several commits. */
  async #stopAllRuns(workspaceId: number, name: string, expected: Expectation | undefined): Promise<void> {
    const { store } = this.#environment;
    if (existingAutomation(await store.read.automations.find(workspaceId, name), name).state === "draft") return;
    const { id } = await this.setState(workspaceId, name, "paused", expected);
    const filter = { workspaceId, automationId: id, statuses: ACTIVE_STATUSES };
    for (let hasMore = true; hasMore; ) {
      hasMore = await this.#ledger.change(async (batch) => {
        const { items, next } = await (await batch.saved()).runs.list(filter, { limit: CANCELS_PER_COMMIT });
        for (const run of items) await cancelOrExpire(batch, run, { reason: "operator", id: null });
        return next !== null;
      });
    }
  }
}

async function countActive({ metrics }: Reads, { id }: StoredAutomation): Promise<number> {
  return (await metrics.counts(id)).filter(isActive).reduce((sum, { count }) => sum + count, 0);
}
