import { setImmediate as yieldTurn } from "node:timers/promises";
import type { AutomationHead } from "../../core/automation/automation.ts";
import { loadHead } from "../../core/automation/check.ts";
import type { CheckResult } from "../../core/automation/check-request.ts";
import { automationName } from "../../core/automation/name.ts";
import { checkTwins } from "../../core/automation/twins.ts";
import { isSameDefinition, type Written } from "../../core/automation/written.ts";
import { checkDayUses } from "../../core/days/day-lists.ts";
import type { JsonObject } from "../../core/json.ts";
import { InvalidInput, isError, nestProblem, type Problem } from "../../core/problem.ts";
import { checkUses, type Inventory } from "../../core/resources/uses.ts";
import type { DraftedAutomation, StoredAutomation } from "../../store/automations.ts";
import type { Transaction } from "../../store/store.ts";
import type { Environment } from "../environment.ts";
import { inventoryOf } from "../resources/resources.ts";
import { problemsOfCalls } from "./called.ts";
import { Checker } from "./checker.ts";
import type { Saved } from "./draft-service.ts";
import type { Stamp } from "./drafts.ts";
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
import type { Ownership } from "./owners.ts";
import { ownerAfter, problemsOfOwner } from "./owners.ts";
import { DraftMoved, type PreparedText, prepareText, retryIfDraftMoved } from "./preparing.ts";
import type { Retired } from "./pruning.ts";
import { Pruning } from "./pruning.ts";
import { existingAutomation } from "./refusals.ts";
import type { VersionCache, Versions } from "./versions.ts";

export interface Published extends Saved {
  change: Change;
  /** In a dry run: what is live now, if anything is, and what would be. */
  compared?: [Written | undefined, Written] | undefined;
  /** Set if it was live before, under another owner or none. */
  hasMoved?: boolean;
}

export interface PublishOptions extends Ownership {
  isDryRun?: boolean | undefined;
  /** Retires the owner's other automations. */
  prune?: boolean | undefined;
}

export interface Deployed {
  published: Published[];
  retired: Retired[];
}

interface PreparedFile extends CheckResult {
  name: string;
  definition: JsonObject;
  compiled: AutomationHead;
  textAfter: PreparedText;
}

/** Carries the answer of a dry run out of the transaction that it rolls back. */
class DryRun extends Error {
  readonly deployed: Deployed;

  constructor(deployed: Deployed) {
    super("A dry run stores nothing.");
    this.deployed = deployed;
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
    const { store, clock } = this.#environment;
    const published = await retryIfDraftMoved(async () => {
      const seen = existingAutomation(await store.read.automations.findDrafted(workspaceId, name), name);
      assertExpectedDraft(seen, expected);
      const checker = new Checker(
        store.read,
        workspaceId,
        await inventoryOf(store.read, workspaceId, this.#environment),
        check,
      );
      const checked = await checker.check(seen.draft.definition, clock.now());
      const { problems } = checked;
      if (problems.some(isError)) throw new InvalidInput(problems);
      const draft = { ...seen.draft, digest: seen.draftDigest, compiled: loadHead(seen.draft.definition) };
      return store.write(async (transaction): Promise<Published> => {
        const found = existingAutomation(await transaction.automations.findForUpdate(workspaceId, name), name);
        assertExpectedDraft(found, expected);
        if (found.draftDigest !== seen.draftDigest) throw new DraftMoved();
        const calendarNames = await transaction.resources.names(workspaceId, "calendar");
        const missing = missingFor(
          checked,
          await inventoryOf(transaction, workspaceId, this.#environment),
          calendarNames,
        );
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
    options: PublishOptions = {},
    asked: Asked<Deployed> = {},
  ): Promise<Deployed> {
    const { store } = this.#environment;
    const inventory = await inventoryOf(store.read, workspaceId, this.#environment);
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
      return this.#writeAll(workspaceId, prepared, options, asked);
    });
  }

  async #writeAll(
    workspaceId: number,
    files: PreparedFile[],
    options: PublishOptions,
    { actor, audit }: Asked<Deployed>,
  ): Promise<Deployed> {
    const { store, clock } = this.#environment;
    const { owner, prune, isDryRun } = options;
    const names = files.map(({ name }) => name);
    const pruning = prune && owner !== undefined ? new Pruning(workspaceId, owner, names) : undefined;
    await pruning?.prepare(store.read, clock.now());
    try {
      const deployed = await store.write(async (transaction): Promise<Deployed> => {
        const stamp = { actor, now: clock.now() };
        const versions = this.#versions.within(transaction.automations);
        const calendarNames = await transaction.resources.names(workspaceId, "calendar");
        const definitions = files.map(({ definition }) => definition);
        const ofOthers = await problemsOfCalls(transaction, workspaceId, definitions);
        for (const [index, name] of owner === undefined ? [] : names.entries())
          ofOthers[index]?.push(...problemsOfOwner(await transaction.automations.find(workspaceId, name), options));
        assertStillThere(
          files,
          await inventoryOf(transaction, workspaceId, this.#environment),
          calendarNames,
          ofOthers,
        );
        const published: Published[] = [];
        for (const file of files)
          published.push(await publishFile(transaction, workspaceId, file, options, versions, stamp));
        const retired = (await pruning?.retireAll(transaction, versions, stamp)) ?? [];
        if (isDryRun) throw new DryRun({ published, retired });
        return { published, retired };
      }, audit);
      for (const { automation } of [...deployed.published, ...deployed.retired]) this.#onPlanned(automation);
      return deployed;
    } catch (error) {
      if (error instanceof DryRun) return error.deployed;
      throw error;
    }
  }

  async #checkAll(files: Given[], checker: Checker): Promise<CheckResult[]> {
    const checked = await checker.checkTogether(
      files.map(({ value }) => value),
      this.#environment.clock.now(),
    );
    const problems = checkTwins(files.map(({ value }) => value)).flatMap((twins, index) =>
      [...twins, ...(checked[index] as CheckResult).problems].map((each) => nestProblem(["automations", index], each)),
    );
    if (problems.some(isError)) throw new InvalidInput(problems);
    return checked;
  }
}

async function publishFile(
  transaction: Transaction,
  workspaceId: number,
  { name, compiled, textAfter, problems }: PreparedFile,
  options: PublishOptions,
  versions: Versions,
  stamp: Stamp,
): Promise<Published> {
  const found = await transaction.automations.findForUpdate(workspaceId, name);
  const live = await liveVersion(transaction, found);
  const written = textAfter([live, found?.draft]);
  let drafted = found ?? (await createDraft(transaction, { workspaceId, name }, written, stamp));
  if (!wouldErase(written, drafted)) drafted = await saveDraft(transaction, drafted, written, stamp);
  const file = { ...written, digest: digestOfWritten(written), compiled };
  const result = await publishVersion(transaction, drafted, file, versions, stamp);
  const automation = { ...result.automation, owner: ownerAfter(found, options) };
  if (automation.owner !== result.automation.owner) await transaction.automations.update(automation);
  return {
    automation,
    change: result.change,
    problems,
    hasMoved: live !== undefined && automation.owner !== drafted.owner,
    compared: options.isDryRun ? [live, written] : undefined,
  };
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
  ofOthers: Problem[][],
): void {
  const problems = files.flatMap((file, index) =>
    [...missingFor(file, inventory, calendarNames), ...(ofOthers[index] ?? [])].map((problem) =>
      nestProblem(["automations", index], problem),
    ),
  );
  if (problems.some(isError)) throw new InvalidInput(problems);
}
