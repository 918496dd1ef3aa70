// Follows the saved draft that the editor's draft was made from, as others save theirs.
import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import type { AutomationView } from "../../../../src/contract/automations.ts";
import { byWhom } from "../../../../src/contract/words.ts";
import { isSameDefinition, isSameWritten, type Written } from "../../../../src/core/automation/written.ts";
import { rememberedAutomation } from "../../automations/use-automation.ts";
import { savedDraftOf } from "../../automations/written.ts";
import { type Draft, draftFrom, isUnfinished, writtenOf } from "../draft/draft.ts";
import type { Commands } from "../draft/use-draft.ts";
import type { OtherDraft } from "./other-draft.tsx";

/** What is on the server in place of the draft that was being edited. */
export type Rival = AutomationView | "deleted";

export interface Base {
  automation: AutomationView;
  written: Written;
  isUnsaved: boolean;
  rival: Rival | undefined;
  /** What the editor showed until someone else's draft took its place. */
  replaced: OtherDraft | undefined;
  setRival(rival: Rival): void;
  /** Notes what is about to be sent, in case no answer comes. */
  expect(sent: Written): void;
  /** The saved draft that a server's answer stands for, unless it holds someone else's work. */
  recognise(found: AutomationView): Written | undefined;
  /** Takes the answer to a change of this editor's. */
  settle(saved: AutomationView, written: Written): void;
  /** Shows someone else's draft in place of the one that is kept as `revision`. */
  giveWay(theirs: AutomationView, revision: number, notice: string): void;
}

interface Options {
  automation: AutomationView;
  draft: Draft;
  commands: Commands;
  /** An answer is awaited, which may be the explanation of any news. */
  isBusy: boolean;
  /** The draft is being reviewed, and must stay as it is shown. */
  isPinned: boolean;
}

export function useBase({ automation, draft, commands, isBusy, isPinned }: Options): Base {
  const [base, setBase] = useState({ automation, written: savedDraftOf(automation) });
  const [rival, setRival] = useState<Rival>();
  const [replaced, setReplaced] = useState<OtherDraft>();
  const unanswered = useRef<Written[]>([]);
  const isUnsaved = useMemo(() => isUnfinished(draft) || !says(draft, base.written), [draft, base.written]);

  const settle = (saved: AutomationView, written: Written): void => {
    setBase({ automation: saved, written });
    setRival(undefined);
  };
  const recognise = (found: AutomationView): Written | undefined => {
    if (isSameRevision(found, base.automation)) return base.written;
    const saved = savedDraftOf(found);
    return says(draft, saved) || unanswered.current.some((sent) => isSameWritten(sent, saved)) ? saved : undefined;
  };
  const adopt = (theirs: AutomationView): void => {
    unanswered.current = [];
    settle(theirs, savedDraftOf(theirs));
    commands.reset(draftFrom(savedDraftOf(theirs)));
  };
  const giveWay = (theirs: AutomationView, revision: number, notice: string): void => {
    adopt(theirs);
    setReplaced({ draft, notice, label: `revision ${revision}`, onDismiss: () => setReplaced(undefined) });
  };

  const hear = useEffectEvent((): void => {
    // The cache has an answer a moment before the page does.
    const found = rememberedAutomation(automation.name) ?? automation;
    const known = recognise(found);
    if (isSameRevision(found, base.automation)) setBase({ ...base, automation: found });
    else if (known) settle(found, known);
    else if (isUnsaved || isPinned) setRival(found);
    // The notice stays with the draft that this person last worked on.
    else if (replaced && base.automation.draft_saved_by?.id === found.draft_saved_by?.id) adopt(found);
    else giveWay(found, base.automation.draft_revision, replacedInWords(base.automation, found));
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: news is heard when it comes, and again once it can be acted on.
  useEffect(() => (isBusy ? undefined : hear()), [automation, isBusy, isPinned]);

  return {
    ...base,
    isUnsaved,
    rival,
    replaced,
    setRival,
    expect: (sent) => unanswered.current.push(sent),
    recognise,
    settle(saved, written) {
      unanswered.current = [];
      setReplaced(undefined);
      settle(saved, written);
    },
    giveWay,
  };
}

function says(draft: Draft, saved: Written): boolean {
  // The comments are compared last, since that means writing the YAML.
  return isSameDefinition(draft.definition, saved.definition) && writtenOf(draft).yaml === saved.yaml;
}

function isSameRevision(one: AutomationView, other: AutomationView): boolean {
  return one.created_at === other.created_at && one.draft_revision === other.draft_revision;
}

function replacedInWords(before: AutomationView, after: AutomationView): string {
  const by = byWhom(after.draft_saved_by);
  return before.created_at === after.created_at
    ? `The draft that you had open was replaced${by}. It is kept as revision ${before.draft_revision}.`
    : `The automation that you had open was deleted. This one was saved${by}.`;
}
