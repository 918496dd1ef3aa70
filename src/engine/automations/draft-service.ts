import { checkDraft } from "../../core/automation/check.ts";
import { automationName } from "../../core/automation/name.ts";
import { isSameWritten, type Written } from "../../core/automation/written.ts";
import { isObject, type JsonObject } from "../../core/json.ts";
import { errorAt, InvalidInput, type Problem, Refusal } from "../../core/problem.ts";
import { validate } from "../../core/schema/validate.ts";
import { quote } from "../../core/wording.ts";
import type { DraftedAutomation, StoredAutomation } from "../../store/automations.ts";
import type { StoredRevision } from "../../store/revisions.ts";
import type { Transaction } from "../../store/store.ts";
import type { Environment } from "../environment.ts";
import { inventoryOf } from "../resources/resources.ts";
import { Checker } from "./checker.ts";
import {
  type Asked,
  addRevision,
  assertExpectedDraft,
  createDraft,
  type Given,
  liveVersion,
  saveDraft,
} from "./drafts.ts";
import { prepareText, retryIfDraftMoved } from "./preparing.ts";
import { existingAutomation, existingRevision } from "./refusals.ts";

export interface Saved {
  automation: DraftedAutomation;
  problems: Problem[];
}

/** Changes drafts. What a draft said before stays as a revision. */
export class DraftService {
  readonly #environment: Environment;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  /** An unfinished draft is saved too. Its problems come back with it. */
  async save(
    workspaceId: number,
    name: string,
    given: Given,
    { actor, expected, audit, check }: Asked,
  ): Promise<Saved> {
    const { store, clock } = this.#environment;
    const definition = storable(name, given.value);
    const inventory = await inventoryOf(store.read, workspaceId, this.#environment);
    const { problems } = await new Checker(store.read, workspaceId, inventory, check).check(definition, clock.now());
    const automation = await retryIfDraftMoved(async () => {
      const textAfter = await prepareText(given, definition, async () => {
        const found = await store.read.automations.findDrafted(workspaceId, name);
        return [found?.draft, await liveVersion(store.read, found)];
      });
      return store.write(async (transaction) => {
        const found = await transaction.automations.findForUpdate(workspaceId, name);
        assertExpectedDraft(found, expected);
        const written = textAfter([found?.draft, await liveVersion(transaction, found)]);
        const stamp = { actor, now: clock.now() };
        return found
          ? saveDraft(transaction, found, written, stamp)
          : createDraft(transaction, { workspaceId, name }, written, stamp);
      }, audit);
    });
    return { automation, problems };
  }

  /** Keeps work as a revision, and leaves the draft as it is. A repeat makes no second one. */
  setAside(workspaceId: number, name: string, given: Given, asked: Asked<StoredRevision>): Promise<StoredRevision> {
    const { store, clock } = this.#environment;
    const { actor, audit } = asked;
    const definition = storable(name, given.value);
    return retryIfDraftMoved(async () => {
      const textAfter = await prepareText(given, definition, async () => [
        (await store.read.automations.findDrafted(workspaceId, name))?.draft,
      ]);
      return store.write(async (transaction) => {
        const found = existingAutomation(await transaction.automations.findForUpdate(workspaceId, name), name);
        const written = textAfter([found.draft]);
        const [last] = (await transaction.revisions.list(found.id, { limit: 1 })).items;
        if (last && last.savedBy?.id === actor?.id && isSameWritten(last, written)) return last;
        return addRevision(transaction, found, written, { actor, now: clock.now() }, true);
      }, audit);
    });
  }

  restore(workspaceId: number, name: string, revision: number, asked: Asked): Promise<DraftedAutomation> {
    return this.#replace(workspaceId, name, asked, (transaction, found) =>
      existingRevision(transaction, found, revision),
    );
  }

  /** Makes the draft the same as the live version. */
  discard(workspaceId: number, name: string, asked: Asked): Promise<DraftedAutomation> {
    return this.#replace(workspaceId, name, asked, async (transaction, found) => {
      const live = await liveVersion(transaction, found);
      if (live) return live;
      const message = `"${name}" has never been published, so there is no version to go back to. Delete it instead.`;
      throw new Refusal("conflict", "not_published", message);
    });
  }

  #replace(
    workspaceId: number,
    name: string,
    { actor, expected, audit }: Asked,
    read: (transaction: Transaction, found: StoredAutomation) => Promise<Written>,
  ): Promise<DraftedAutomation> {
    const { store, clock } = this.#environment;
    return store.write(async (transaction) => {
      const found = existingAutomation(await transaction.automations.findForUpdate(workspaceId, name), name);
      assertExpectedDraft(found, expected);
      return saveDraft(transaction, found, await read(transaction, found), { actor, now: clock.now() });
    }, audit);
  }
}

/** Refuses only what cannot be stored as a draft. */
function storable(name: string, value: unknown): JsonObject {
  const definition = isObject(value) && value.name === undefined ? { name, ...value } : value;
  const refused = [...(validate(automationName, name, ["name"]).problems ?? []), ...checkDraft(definition)];
  if (isObject(definition) && definition.name !== name) {
    const message = `The file is named ${quote(definition.name)}, but the address says ${quote(name)}. Make them the same.`;
    refused.push(errorAt(["name"], "invalid_field", message));
  }
  if (refused.length > 0) throw new InvalidInput(refused);
  return definition as JsonObject;
}
