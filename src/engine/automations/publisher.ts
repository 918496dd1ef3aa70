import { setImmediate as yieldTurn } from "node:timers/promises";
import type { AutomationHead } from "../../core/automation/automation.ts";
import { loadHead } from "../../core/automation/check.ts";
import type { CheckResult } from "../../core/automation/check-request.ts";
import { automationName } from "../../core/automation/name.ts";
import { isSameDefinition, type Written } from "../../core/automation/written.ts";
import { checkDayUses } from "../../core/days/day-lists.ts";
import { isObject, type JsonObject } from "../../core/json.ts";
import { errorAt, InvalidInput, isError, nestProblem, type Problem } from "../../core/problem.ts";
import { checkUses, type Inventory } from "../../core/resources/uses.ts";
import { quote } from "../../core/wording.ts";
import type { DraftedAutomation, StoredAutomation } from "../../store/automations.ts";
import type { Environment } from "../environment.ts";
import { inventoryOf } from "../resources/resources.ts";
import { problemsOfCalls } from "./called.ts";
import { Checker } from "./checker.ts";
import type { Saved } from "./draft-service.ts";
import {
  type Asked,
  assertExpectedDraft,
  type Change,
  createDraft,
  digestOfWritten,
  type Given,
  hasUnpublishedEdits,
  liveVersion,
  publishVersion,
  saveDraft,
} from "./drafts.ts";
import { DraftMoved, type PreparedText, prepareText, retryIfDraftMoved } from "./preparing.ts";
import { existingAutomation } from "./refusals.ts";
import type { VersionCache } from "./versions.ts";

export interface Published extends Saved {
  change: Change;
  /** In a dry run: what is live now, if anything is, and what would be. */
  compared?: [Written | undefined, Written] | undefined;
}

interface PreparedFile extends CheckResult {
  name: string;
  definition: JsonObject;
  compiled: AutomationHead;
  textAfter: PreparedText;
}

/** Carries the answer of a dry run out of the transaction that it rolls back. */
class DryRun extends Error {
  readonly published: Published[];

  constructor(published: Published[]) {
    super("A dry run stores nothing.");
    this.published = published;
  }
}

/** Publishes drafts and files. */
export class Publisher {
  readonly #environment: Environment;
  readonly #versions: VersionCache;
  readonly #onPlanned: (automation: StoredAutomation) => void;

  constructor(environment: Environment, versions: VersionCache, onPlanned: (automation: StoredAutomation) => void) {
    this.#environment = environment;
    this.#versions = versions;
    this.#onPlanned = onPlanned;
  }

  async publish(
    workspaceId: number,
    name: string,
    { actor, expected, audit, check }: Asked<Published>,
  ): Promise<Published> {
    const { store, clock, keyring } = this.#environment;
    const published = await retryIfDraftMoved(async () => {
      const seen = existingAutomation(await store.read.automations.findDrafted(workspaceId, name), name);
      assertExpectedDraft(seen, expected);
      const checker = new Checker(store.read, workspaceId, await inventoryOf(store.read, workspaceId, keyring), check);
      const checked = await checker.check(seen.draft.definition, clock.now());
      const { problems } = checked;
      if (problems.some(isError)) throw new InvalidInput(problems);
      const draft = { ...seen.draft, digest: seen.draftDigest, compiled: loadHead(seen.draft.definition) };
      return store.write(async (transaction): Promise<Published> => {
        const found = existingAutomation(await transaction.automations.findForUpdate(workspaceId, name), name);
        assertExpectedDraft(found, expected);
        if (found.draftDigest !== seen.draftDigest) throw new DraftMoved();
        const calendarNames = await transaction.resources.names(workspaceId, "calendar");
        const missing = missingFor(checked, await inventoryOf(transaction, workspaceId, keyring), calendarNames);
        missing.push(...(await problemsOfCalls(transaction, workspaceId, [draft.definition])).flat());
        if (missing.some(isError)) throw new InvalidInput(missing);
        const versions = this.#versions.within(transaction.automations);
        return {
          ...(await publishVersion(transaction, found, draft, versions, { actor, now: clock.now() })),
          problems,
        };
      }, audit);
    });
    this.#onPlanned(published.automation);
    return published;
  }

  /** Publishes all, or none. Each becomes the draft too, unless that would erase unpublished edits. */
  async publishAll(
    workspaceId: number,
    files: Given[],
    isDryRun: boolean,
    asked: Asked<Published[]> = {},
  ): Promise<Published[]> {
    const { store, keyring } = this.#environment;
    const inventory = await inventoryOf(store.read, workspaceId, keyring);
    const checked = await this.#checkAll(files, new Checker(store.read, workspaceId, inventory, asked.check));
    return retryIfDraftMoved(async () => {
      const prepared: PreparedFile[] = [];
      for (const [index, given] of files.entries()) {
        const definition = given.value as JsonObject;
        const name = automationName.parse(definition.name);
        const textAfter = await prepareText(given, definition, async () => {
          const found = await store.read.automations.findDrafted(workspaceId, name);
          return [await liveVersion(store.read, found), found?.draft];
        });
        prepared.push({
          ...(checked[index] as CheckResult),
          name,
          definition,
          compiled: loadHead(definition),
          textAfter,
        });
        await yieldTurn();
      }
      return this.#writeAll(workspaceId, prepared, isDryRun, asked);
    });
  }

  async #writeAll(
    workspaceId: number,
    files: PreparedFile[],
    isDryRun: boolean,
    { actor, audit }: Asked<Published[]>,
  ): Promise<Published[]> {
    const { store, clock, keyring } = this.#environment;
    try {
      const published = await store.write(async (transaction) => {
        const stamp = { actor, now: clock.now() };
        const versions = this.#versions.within(transaction.automations);
        const calendarNames = await transaction.resources.names(workspaceId, "calendar");
        const definitions = files.map(({ definition }) => definition);
        const ofCalls = await problemsOfCalls(transaction, workspaceId, definitions);
        assertStillThere(files, await inventoryOf(transaction, workspaceId, keyring), calendarNames, ofCalls);
        const results: Published[] = [];
        for (const { name, compiled, textAfter, problems } of files) {
          const found = await transaction.automations.findForUpdate(workspaceId, name);
          const live = await liveVersion(transaction, found);
          const written = textAfter([live, found?.draft]);
          let drafted = found ?? (await createDraft(transaction, { workspaceId, name }, written, stamp));
          if (!wouldErase(written, drafted)) drafted = await saveDraft(transaction, drafted, written, stamp);
          const file = { ...written, digest: digestOfWritten(written), compiled };
          const result = await publishVersion(transaction, drafted, file, versions, stamp);
          results.push({ ...result, problems, compared: isDryRun ? [live, written] : undefined });
        }
        if (isDryRun) throw new DryRun(results);
        return results;
      }, audit);
      for (const { automation } of published) this.#onPlanned(automation);
      return published;
    } catch (error) {
      if (error instanceof DryRun) return error.published;
      throw error;
    }
  }

  async #checkAll(files: Given[], checker: Checker): Promise<CheckResult[]> {
    const checked = await checker.checkTogether(
      files.map(({ value }) => value),
      this.#environment.clock.now(),
    );
    const problems: Problem[] = [];
    const names = new Set<unknown>();
    for (const [index, { value: definition }] of files.entries()) {
      const each = checked[index] as CheckResult;
      const name = isObject(definition) ? definition.name : undefined;
      const isTwin = typeof name === "string" && names.has(name);
      const twins = isTwin
        ? [errorAt(["name"], "invalid_field", `Two automations are named ${quote(name)}. Rename one.`)]
        : [];
      names.add(name);
      for (const problem of [...twins, ...each.problems]) problems.push(nestProblem(["automations", index], problem));
    }
    if (problems.some(isError)) throw new InvalidInput(problems);
    return checked;
  }
}

function wouldErase(file: Written, automation: DraftedAutomation): boolean {
  const { definition, yaml } = automation.draft;
  return hasUnpublishedEdits(automation) && (yaml !== null || !isSameDefinition(definition, file.definition));
}

/** A secret, a connection or a calendar may have been deleted since the check. */
function missingFor({ uses, dayUses }: CheckResult, inventory: Inventory, calendarNames: string[]): Problem[] {
  return [...checkUses(uses, inventory), ...checkDayUses(dayUses, { calendarNames })];
}

function assertStillThere(
  files: CheckResult[],
  inventory: Inventory,
  calendarNames: string[],
  ofCalls: Problem[][],
): void {
  const problems = files.flatMap((file, index) =>
    [...missingFor(file, inventory, calendarNames), ...(ofCalls[index] ?? [])].map((problem) =>
      nestProblem(["automations", index], problem),
    ),
  );
  if (problems.some(isError)) throw new InvalidInput(problems);
}
