import { setImmediate as yieldTurn } from "node:timers/promises";
import { type Checked, checkAutomation, checkDraft, checkedOrThrow } from "../core/automation/check.ts";
import { automationName } from "../core/automation/schema.ts";
import { checkDayUses, dayUsesIn } from "../core/days/almanac.ts";
import { isObject, type JsonObject } from "../core/json.ts";
import { errorAt, InvalidInput, isError, nestProblem, type Problem } from "../core/problem.ts";
import { checkUses, type Inventory } from "../core/resources/uses.ts";
import { validate } from "../core/schema/validate.ts";
import type { Instant } from "../core/time/units.ts";
import { quote } from "../core/wording.ts";
import type { DraftedAutomation } from "../store/automations.ts";
import { Almanacs } from "./almanacs.ts";
import { assertExpectedDraft, type Change, liveDefinition, publishDraft, saveDraft } from "./drafts.ts";
import type { Environment } from "./environment.ts";
import type { Expectation } from "./expectation.ts";
import { existingAutomation } from "./refusals.ts";
import { inventoryOf } from "./resources.ts";
import type { VersionCache } from "./versions.ts";

export interface Saved {
  automation: DraftedAutomation;
  problems: Problem[];
}

export interface Published extends Saved {
  change: Change;
  /** In a dry run: what is live now, if anything is. */
  replaced?: JsonObject | undefined;
}

/** Carries the answer of a dry run out of the transaction that it rolls back. */
class DryRun extends Error {
  readonly published: Published[];

  constructor(published: Published[]) {
    super("A dry run stores nothing.");
    this.published = published;
  }
}

/** Saves drafts and publishes them. */
export class Publisher {
  readonly #environment: Environment;
  readonly #versions: VersionCache;
  readonly #onPlanned: (dueAt: Instant | null) => void;

  constructor(environment: Environment, versions: VersionCache, onPlanned: (dueAt: Instant | null) => void) {
    this.#environment = environment;
    this.#versions = versions;
    this.#onPlanned = onPlanned;
  }

  /** An unfinished draft is saved too. Its problems come back with it. */
  async save(workspaceId: number, name: string, definition: unknown, expected?: Expectation): Promise<Saved> {
    const { store, clock } = this.#environment;
    const written = isObject(definition) && definition.name === undefined ? { name, ...definition } : definition;
    const refused = [...(validate(automationName, name, ["name"]).problems ?? []), ...checkDraft(written)];
    if (isObject(written) && written.name !== name) {
      const message = `The file is named ${quote(written.name)}, but the address says ${quote(name)}. Make them the same.`;
      refused.push(errorAt(["name"], "invalid_field", message));
    }
    if (refused.length > 0) throw new InvalidInput(refused);
    const almanac = await new Almanacs(store.read).of(workspaceId, dayUsesIn(written));
    const { problems } = checkAutomation(written, clock.now(), await inventoryOf(store.read, workspaceId), almanac);
    const automation = await store.write(async (transaction) => {
      const found = await transaction.automations.find(workspaceId, name);
      assertExpectedDraft(found, expected);
      return saveDraft(transaction, found, { workspaceId, name, draft: written as JsonObject }, clock.now());
    });
    return { automation, problems };
  }

  async publish(workspaceId: number, name: string, expected?: Expectation): Promise<Published> {
    const { store, clock } = this.#environment;
    const published = await store.write(async (transaction): Promise<Published> => {
      const found = existingAutomation(await transaction.automations.findDrafted(workspaceId, name), name);
      assertExpectedDraft(found, expected);
      const { automation, problems } = checkedOrThrow(
        found.draft,
        clock.now(),
        await inventoryOf(transaction, workspaceId),
        await new Almanacs(transaction).of(workspaceId, dayUsesIn(found.draft)),
      );
      const versions = this.#versions.within(transaction.automations);
      return { ...(await publishDraft(transaction, found, automation, versions, clock.now())), problems };
    });
    this.#onPlanned(published.automation.tickDueAt);
    return published;
  }

  /** Saves and publishes all, or none. */
  async publishAll(workspaceId: number, definitions: unknown[], isDryRun: boolean): Promise<Published[]> {
    const { store, clock } = this.#environment;
    const checked = await this.#checkAll(workspaceId, definitions, await inventoryOf(store.read, workspaceId));
    try {
      const published = await store.write(async (transaction) => {
        const now = clock.now();
        const versions = this.#versions.within(transaction.automations);
        const calendarNames = await transaction.resources.names(workspaceId, "calendar");
        assertStillThere(checked, await inventoryOf(transaction, workspaceId), calendarNames);
        const results: Published[] = [];
        for (const [index, { automation, problems }] of checked.entries()) {
          const { name } = automation;
          const found = await transaction.automations.find(workspaceId, name);
          const replaced = isDryRun ? await liveDefinition(transaction, found) : undefined;
          const saved = await saveDraft(
            transaction,
            found,
            { workspaceId, name, draft: definitions[index] as JsonObject },
            now,
          );
          results.push({ ...(await publishDraft(transaction, saved, automation, versions, now)), problems, replaced });
        }
        if (isDryRun) throw new DryRun(results);
        return results;
      });
      for (const { automation } of published) this.#onPlanned(automation.tickDueAt);
      return published;
    } catch (error) {
      if (error instanceof DryRun) return error.published;
      throw error;
    }
  }

  async #checkAll(workspaceId: number, definitions: unknown[], inventory: Inventory): Promise<Required<Checked>[]> {
    const almanacs = new Almanacs(this.#environment.store.read);
    const checked: Checked[] = [];
    const problems: Problem[] = [];
    const names = new Set<unknown>();
    for (const [index, definition] of definitions.entries()) {
      const almanac = await almanacs.of(workspaceId, dayUsesIn(definition));
      const each = checkAutomation(definition, this.#environment.clock.now(), inventory, almanac);
      const name = isObject(definition) ? definition.name : undefined;
      const isTwin = typeof name === "string" && names.has(name);
      const twins = isTwin
        ? [errorAt(["name"], "invalid_field", `Two automations are named ${quote(name)}. Rename one.`)]
        : [];
      names.add(name);
      checked.push(each);
      for (const problem of [...twins, ...each.problems]) problems.push(nestProblem(["automations", index], problem));
      // Timers get their turn between two checks.
      await yieldTurn();
    }
    if (problems.some(isError)) throw new InvalidInput(problems);
    return checked as Required<Checked>[];
  }
}

/** A secret, a connection or a calendar may have been deleted since the check. */
function assertStillThere(checked: Required<Checked>[], inventory: Inventory, calendarNames: string[]): void {
  const problems = checked.flatMap(({ automation }, index) =>
    [...checkUses(automation.uses, inventory), ...checkDayUses(automation.dayUses, { calendarNames })].map((problem) =>
      nestProblem(["automations", index], problem),
    ),
  );
  if (problems.length > 0) throw new InvalidInput(problems);
}
