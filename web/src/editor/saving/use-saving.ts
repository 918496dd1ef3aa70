import { useEffect, useState } from "react";
import type { AutomationView } from "../../../../src/contract/automations.ts";
import { byWhom } from "../../../../src/contract/words.ts";
import { isSameWritten, textOf } from "../../../../src/core/automation/written.ts";
import type { JsonObject } from "../../../../src/core/json.ts";
import type { Problem } from "../../../../src/core/problem.ts";
import { api } from "../../api/client.ts";
import { hasStatus, mayHaveHappened } from "../../api/failures.ts";
import { rememberAutomation } from "../../automations/use-automation.ts";
import { savedDraftOf, writtenIn } from "../../automations/written.ts";
import { notifyDone, notifyFailure } from "../../ui/notify.ts";
import { type Draft, draftFrom, writtenOf } from "../draft/draft.ts";
import type { Commands } from "../draft/use-draft.ts";
import { keep } from "./kept-draft.ts";
import { type Base, useBase } from "./use-base.ts";

export interface Saving extends Pick<Base, "isUnsaved" | "rival" | "replaced"> {
  isBusy: boolean;
  /** The rival stopped a save, or the person asked to see it. */
  isComparing: boolean;
  setComparing(isComparing: boolean): void;
  /** Each of these five reports its own failure, and tells whether it succeeded. */
  save(): Promise<boolean>;
  /** Saves first if that is needed. `reviewed` is the live version that the draft was compared with. */
  publish(reviewed: number | null): Promise<boolean>;
  overwriteRival(): Promise<boolean>;
  /** Sets this draft aside as a revision, and shows the rival's. */
  acceptRival(rival: AutomationView): Promise<boolean>;
  /** Saves the live version in place of the draft. It can be undone. */
  discard(): Promise<boolean>;
  /** Drops the unsaved changes. It can be undone. */
  revert(): void;
}

interface Options {
  automation: AutomationView;
  draft: Draft;
  commands: Commands;
  storageKey: string;
  isPinned: boolean;
  onChecked(definition: JsonObject, problems: Problem[]): void;
}

interface Change {
  /** What is said if it is not made. */
  failure: string;
  make(saved: AutomationView): Promise<unknown>;
  /** After a lost answer: finishes the change if the automation shows that it was made. */
  confirm?(found: AutomationView): boolean | Promise<boolean>;
}

export function useSaving({ automation, draft, commands, storageKey, isPinned, onChecked }: Options): Saving {
  const { name } = automation;
  const { definition } = draft;
  const [isBusy, setBusy] = useState(false);
  const [isComparing, setComparing] = useState(false);
  const base = useBase({ automation, draft, commands, isBusy, isPinned });
  const { isUnsaved, rival, replaced } = base;
  const { created_at: createdAt, draft_revision: revision } = base.automation;
  if (isComparing && rival === undefined) setComparing(false);
  useEffect(
    () => keep(storageKey, isUnsaved ? { draft, createdAt, revision } : undefined),
    [storageKey, isUnsaved, draft, createdAt, revision],
  );

  const read = async (): Promise<AutomationView | undefined> => {
    const found = await api.getAutomation(name).catch(unlessMissing);
    if (found) rememberAutomation(found);
    return found;
  };
  /** False if someone else's draft was in the way, which is then on show. */
  const guarded = async ({ make, confirm }: Change): Promise<boolean> => {
    try {
      await make(base.automation);
      return true;
    } catch (error) {
      if (mayHaveHappened(error)) {
        const isMade = await read()
          .then((found) => found && confirm?.(found))
          .catch(() => false);
        if (isMade) return true;
      }
      if (!hasStatus(error, 412)) throw error;
    }
    const found = await read();
    if (found && base.recognise(found)) return make(found).then(() => true);
    if (found && !isUnsaved) throw new Error(`The draft has just been saved${byWhom(found.draft_saved_by)}.`);
    base.setRival(found ?? "deleted");
    setComparing(true);
    return false;
  };
  const attempt = async (change: Change): Promise<boolean> => {
    if (isBusy) return false;
    setBusy(true);
    try {
      return await guarded(change);
    } catch (error) {
      if (hasStatus(error, 422)) onChecked(definition, error.failure.problems ?? []);
      notifyFailure(change.failure, error);
      return false;
    } finally {
      setBusy(false);
    }
  };

  const write = async (over: AutomationView | undefined): Promise<AutomationView> => {
    const written = writtenOf(draft);
    base.expect(written);
    const saved = await api.saveDraft(name, textOf(written), over ? { ifMatch: over.etag } : { ifNoneMatch: "*" });
    base.settle(saved, written);
    rememberAutomation(saved);
    onChecked(definition, saved.problems);
    return saved;
  };
  const saving: Change = {
    failure: "The draft was not saved. Your changes are still here.",
    make: write,
    confirm: (found) => isSameWritten(savedDraftOf(found), writtenOf(draft)),
  };

  const announceIfLive = async (found: AutomationView): Promise<boolean> => {
    const live =
      found.version === null || found.state === "retired" ? undefined : await api.getVersion(name, found.version);
    const isLive = live !== undefined && isSameWritten(writtenIn(live), writtenOf(draft));
    if (isLive) announce(found);
    return isLive;
  };
  const publishing = (reviewed: number | null): Change => ({
    failure: "Nothing was published",
    async make(known) {
      const saved = isUnsaved ? await write(known) : known;
      if (saved.version === reviewed) {
        const published = await api.publishDraft(name, { ifMatch: saved.etag });
        rememberAutomation(published);
        announce(published);
      } else if (!(await announceIfLive(saved))) {
        throw new Error(`Version ${saved.version} has just gone live. Compare the draft with it first.`);
      }
    },
    confirm: announceIfLive,
  });

  const discard = async ({ etag }: AutomationView): Promise<void> => {
    const saved = await api.discardDraft(name, { ifMatch: etag });
    base.settle(saved, savedDraftOf(saved));
    commands.replace(draftFrom(savedDraftOf(saved)));
    rememberAutomation(saved);
  };
  const accept = async (theirs: AutomationView): Promise<void> => {
    const mine = await api.setRevisionAside(name, textOf(writtenOf(draft)));
    base.giveWay(theirs, mine.revision, `Your changes are kept as revision ${mine.revision}.`);
  };

  return {
    isUnsaved,
    isBusy,
    rival,
    replaced,
    isComparing,
    setComparing,
    save: () => attempt(saving),
    publish: (reviewed) => attempt(publishing(reviewed)),
    overwriteRival: () => attempt({ ...saving, make: () => write(rival === "deleted" ? undefined : rival) }),
    acceptRival: (theirs) => attempt({ failure: "Your changes were not set aside", make: () => accept(theirs) }),
    discard: () => attempt({ failure: "The draft was not discarded", make: discard }),
    revert: () => commands.replace(draftFrom(base.written)),
  };
}

function announce({ version, state }: AutomationView): void {
  notifyDone(`Version ${version} is published${state === "paused" ? ", and stays paused" : ""}.`);
}

function unlessMissing(error: unknown): undefined {
  if (!hasStatus(error, 404)) throw error;
}
