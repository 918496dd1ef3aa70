import { callsIn } from "../../core/automation/calls.ts";
import { LIMITS } from "../../core/limits.ts";
import { Refusal } from "../../core/problem.ts";
import { ACTIVE_STATUSES } from "../../core/run/run.ts";
import type { Instant } from "../../core/time/units.ts";
import { MINUTE } from "../../core/time/units.ts";
import type { DraftedAutomation } from "../../store/automations.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Reads, Transaction } from "../../store/store.ts";
import { assertUnused, firstRunNeeding } from "../resources/resource-users.ts";
import { logDroppedTicks, plannedFrom } from "../schedules/planning.ts";
import { pauseEntry } from "../schedules/tick-log.ts";
import type { Stamp } from "./drafts.ts";
import { existingAutomation } from "./refusals.ts";
import type { Versions } from "./versions.ts";

/** A run can be stored a little after the time at which it was accepted, and nodes' clocks differ. */
const OVERLAP_MS = MINUTE;

export interface Retired {
  automation: DraftedAutomation;
  /** Those that are left to finish, up to a limit. */
  activeRuns: number;
}

/** Retires the automations of one owner that a publishing no longer has. */
export class Pruning {
  readonly #workspaceId: number;
  readonly #owner: string;
  readonly #kept: Set<string>;
  /** By automation: when its callers' runs were searched, and one that may still call it. */
  readonly #searches = new Map<string, { at: Instant; caller: StoredRun | undefined }>();

  constructor(workspaceId: number, owner: string, kept: string[]) {
    this.#workspaceId = workspaceId;
    this.#owner = owner;
    this.#kept = new Set(kept);
  }

  /** May read many runs, so call it before the transaction. That then reads only those that have begun since. */
  async prepare(reads: Reads, now: Instant): Promise<void> {
    for (const name of await this.#goneIn(reads))
      this.#searches.set(name, { at: now, caller: await this.#runCalling(reads, name) });
  }

  /** Call it after the files are published, since they may have dropped a call. Refuses if one is still called. */
  async retireAll(transaction: Transaction, versions: Versions, stamp: Stamp): Promise<Retired[]> {
    const retired: Retired[] = [];
    for (const name of await this.#goneIn(transaction)) {
      const found = existingAutomation(await transaction.automations.findForUpdate(this.#workspaceId, name), name);
      const filter = { workspaceId: this.#workspaceId, automationId: found.id, statuses: ACTIVE_STATUSES };
      retired.push({
        automation: await retire(transaction, found, versions, stamp),
        activeRuns: await transaction.runs.countUpTo(filter, LIMITS.matchesCounted),
      });
    }
    // Those that go together may call each other.
    for (const { automation } of retired) await this.#assertNotCalled(transaction, automation.name);
    return retired;
  }

  async #goneIn({ automations }: Reads): Promise<string[]> {
    const owned = await automations.publishedNames(this.#workspaceId, this.#owner);
    return owned.filter((name) => !this.#kept.has(name)).sort();
  }

  async #assertNotCalled(reads: Reads, name: string): Promise<void> {
    await assertUnused(reads, { workspaceId: this.#workspaceId, kind: "automation", name }, "retired");
    const search = this.#searches.get(name);
    const run = search?.caller ?? (await this.#runCalling(reads, name, search && search.at - OVERLAP_MS));
    if (run === undefined) return;
    const example = `${run.id} on version ${run.version} of "${run.automation}"`;
    const message = `The automation "${name}" cannot be retired while active runs may still call it, such as ${example}. Keep its file until they have ended, or cancel them.`;
    throw new Refusal("conflict", "automation_in_use", message);
  }

  async #runCalling(reads: Reads, name: string, from?: Instant): Promise<StoredRun | undefined> {
    const workspaceId = this.#workspaceId;
    for (const [automationId, mentioning] of await reads.automations.versionsMentioning(workspaceId, name, "all")) {
      // Its own versions mention it too, and may have very many runs.
      const versions: number[] = [];
      for (const version of mentioning) {
        const stored = await reads.automations.version(automationId, version);
        if (callsIn(stored?.definition).some(({ automation }) => automation === name)) versions.push(version);
      }
      if (versions.length === 0) continue;
      const filter = { workspaceId, automationId, versions, statuses: ACTIVE_STATUSES, from };
      const run = await firstRunNeeding(reads, filter, { workspaceId, kind: "automation", name });
      if (run) return run;
    }
    return undefined;
  }
}

/** Its tick log shows a pause. Unlike a paused one, it hears no event and expects no success. */
async function retire(
  transaction: Transaction,
  found: DraftedAutomation,
  versions: Versions,
  { actor, now }: Stamp,
): Promise<DraftedAutomation> {
  const { automations, listeners, watches, ticks } = transaction;
  const retiredFrom = found.state === "paused" ? "paused" : "active";
  await logDroppedTicks(transaction, found, versions, now);
  if (retiredFrom === "active" && found.schedule)
    await ticks.beginPause({ automation: found, tick: pauseEntry(null, actor, now) });
  await listeners.setTrigger(found, []);
  await watches.expectSuccess(found, null, now);
  const retired = plannedFrom<DraftedAutomation>(
    { ...found, state: "retired", retiredFrom, events: [], updatedAt: now },
    null,
    now,
  );
  await automations.update(retired);
  return retired;
}
