import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import type { AutomationView } from "../../../../src/contract/automations.ts";
import type { JsonObject } from "../../../../src/core/json.ts";
import type { Problem } from "../../../../src/core/problem.ts";
import { api } from "../../api/client.ts";
import { hasStatus } from "../../api/failures.ts";
import { recheckSessionAfter } from "../../api/query-client.ts";
import { rememberAutomation } from "../../automations/use-automation.ts";
import { notifyDone, notifyFailure } from "../../ui/notify.ts";
import { type Draft, isSameDefinition } from "../draft/draft.ts";
import { keep } from "./kept-draft.ts";

/** A saved draft. */
export interface Base {
  etag: string;
  definition: JsonObject;
}

/** What is on the server in place of the draft that was being edited. */
export type Rival = Base | "deleted";

export interface Saving {
  isUnsaved: boolean;
  isBusy: boolean;
  rival: Rival | undefined;
  /** The rival stopped a save, or the person asked to see it. */
  isComparing: boolean;
  setComparing(isComparing: boolean): void;
  /** Each of these three reports its own failure, and tells whether it succeeded. */
  save(): Promise<boolean>;
  /** Saves first if that is needed. */
  publish(): Promise<boolean>;
  overwriteRival(): Promise<boolean>;
  /** Goes back to what the server has. It can be undone. */
  revert(): void;
}

interface Options {
  automation: AutomationView;
  draft: Draft;
  /** Of the saved draft that the first `draft` was made from. */
  firstEtag: string;
  storageKey: string;
  replace(draft: Draft): void;
  onChecked(definition: JsonObject, problems: Problem[]): void;
}

export function useSaving({ automation, draft, firstEtag, storageKey, replace, onChecked }: Options): Saving {
  const { name } = automation;
  const { definition } = draft;
  const [base, setBase] = useState<Base>({ ...baseOf(automation), etag: firstEtag });
  const [rival, setRival] = useState<Rival>();
  const [isComparing, setComparing] = useState(false);
  const [isBusy, setBusy] = useState(false);
  const isChanged = useMemo(() => !isSameDefinition(definition, base.definition), [definition, base]);
  const isUnsaved = isChanged || draft.faults !== undefined;
  useKeeping(storageKey, isUnsaved ? draft : undefined, base.etag);

  const settle = (saved: Base): void => {
    setBase(saved);
    setRival(undefined);
    setComparing(false);
  };
  const adopt = (saved: Base): void => {
    settle(saved);
    replace({ definition: saved.definition });
  };
  const hear = useEffectEvent((etag: string): void => {
    const saved = baseOf(automation);
    if (etag === base.etag) setRival(undefined);
    else if (isSameDefinition(saved.definition, definition)) settle(saved);
    else if (isUnsaved) setRival(saved);
    else adopt(saved);
  });
  useEffect(() => hear(automation.etag), [automation.etag]);

  const write = async (ifMatch: string | undefined): Promise<string> => {
    const saved = await api.saveDraft(name, definition, ifMatch ? { ifMatch } : { ifNoneMatch: "*" });
    settle({ etag: saved.etag, definition });
    rememberAutomation(saved);
    onChecked(definition, saved.problems);
    return saved.etag;
  };
  /** False if someone else's draft was in the way, which is then on show. */
  const guarded = async (work: (etag: string) => Promise<unknown>): Promise<boolean> => {
    try {
      await work(base.etag);
      return true;
    } catch (error) {
      if (!hasStatus(error, 412)) throw error;
    }
    const found = await api.getAutomation(name).catch((error: unknown): undefined => {
      if (!hasStatus(error, 404)) throw error;
    });
    if (found) rememberAutomation(found);
    // An earlier save can have got through although its answer was lost.
    if (found && isSameDefinition(baseOf(found).definition, definition)) return work(found.etag).then(() => true);
    setRival(found ? baseOf(found) : "deleted");
    setComparing(true);
    return false;
  };
  const attempt = async (failure: string, work: (etag: string) => Promise<unknown>): Promise<boolean> => {
    if (isBusy) return false;
    setBusy(true);
    try {
      return await guarded(work);
    } catch (error) {
      if (hasStatus(error, 422)) onChecked(definition, error.failure.problems ?? []);
      recheckSessionAfter(error);
      notifyFailure(failure, error);
      return false;
    } finally {
      setBusy(false);
    }
  };
  const publish = async (etag: string): Promise<void> => {
    const published = await api.publishDraft(name, { ifMatch: isUnsaved ? await write(etag) : etag });
    rememberAutomation(published);
    notifyDone(`Version ${published.version} is published${published.state === "paused" ? ", and stays paused" : ""}.`);
  };

  const notSaved = "The draft was not saved. Your changes are still here.";
  return {
    isUnsaved,
    isBusy,
    rival,
    isComparing,
    setComparing,
    save: () => attempt(notSaved, write),
    publish: () => attempt("Nothing was published", publish),
    overwriteRival: () => attempt(notSaved, () => write(typeof rival === "object" ? rival.etag : undefined)),
    revert: () => adopt(typeof rival === "object" ? rival : base),
  };
}

function baseOf({ etag, draft }: AutomationView): Base {
  return { etag, definition: draft as JsonObject };
}

function useKeeping(storageKey: string, unsaved: Draft | undefined, etag: string): void {
  // A tab without changes of its own must not forget another tab's.
  const isKept = useRef(false);
  useEffect(() => {
    if (unsaved || isKept.current) keep(storageKey, unsaved && { draft: unsaved, etag });
    isKept.current = unsaved !== undefined;
  }, [storageKey, unsaved, etag]);
}
