import { useEffect, useState } from "react";
import type { AutomationView } from "../../../../src/contract/automations.ts";
import { isSameWritten } from "../../../../src/core/automation/written.ts";
import { savedDraftOf } from "../../automations/written.ts";
import { newStorageKey, storageKeysOf } from "../../session/draft-storage.ts";
import { type Membership, useMembership, usePermission } from "../../session/session.ts";
import { type Draft, isUnfinished, writtenOf } from "../draft/draft.ts";
import { type KeptDraft, keep, readKept, setLeftAt } from "./kept-draft.ts";
import type { OtherDraft } from "./other-draft.tsx";

type Slot = KeptDraft & { key: string };

export interface KeptDrafts {
  /** This editor's slot. */
  storageKey: string;
  /** The unsaved work that the editor goes on with. */
  resumed: Draft | undefined;
  /** Work that may be another tab's, or was made from an earlier revision. */
  offered: OtherDraft[];
}

export function useKeptDrafts(automation: AutomationView): KeptDrafts {
  const membership = useMembership();
  const mayEdit = usePermission("edit").allowed;
  const [storageKey] = useState(() => newStorageKey(membership, automation.name));
  const [found] = useState(() => (mayEdit ? findSlots(membership, automation) : undefined));
  const [others, setOthers] = useState(found?.others ?? []);

  useEffect(() => {
    for (const key of found?.spent ?? []) keep(key, undefined);
    const leave = (): void => setLeftAt(storageKey, Date.now());
    window.addEventListener("pagehide", leave);
    return () => {
      window.removeEventListener("pagehide", leave);
      leave();
    };
  }, [found, storageKey]);

  const offer = (slot: Slot): OtherDraft => ({
    draft: slot.draft,
    notice:
      slot.revision === undefined || slot.revision === automation.draft_revision
        ? "This browser has unsaved changes from another tab or visit. They are not shown here."
        : `This browser has unsaved changes to revision ${slot.revision}. They are not shown here, since the draft was saved after it.`,
    label: "the unsaved changes",
    onDismiss: () => setOthers(others.filter((each) => each !== slot)),
    onDiscard: () => keep(slot.key, undefined),
  });
  return { storageKey, resumed: found?.resumed?.draft, offered: others.map(offer) };
}

function findSlots(
  membership: Membership,
  automation: AutomationView,
): { resumed: Slot | undefined; others: Slot[]; spent: string[] } {
  const keys = storageKeysOf(membership, automation.name);
  const slots = keys.flatMap((key): Slot[] => {
    const kept = readKept(key);
    if (!kept || (kept.createdAt ?? automation.created_at) !== automation.created_at) return [];
    const isSaved = !isUnfinished(kept.draft) && isSameWritten(writtenOf(kept.draft), savedDraftOf(automation));
    return isSaved ? [] : [{ ...kept, key }];
  });
  // After a reload, the one that was left last is this tab's own.
  const [resumed] = slots
    .filter(({ leftAt, revision }) => leftAt !== undefined && revision === automation.draft_revision)
    .sort((a, b) => Number(b.leftAt) - Number(a.leftAt));
  const others = slots.filter((slot) => slot !== resumed);
  return { resumed, others, spent: keys.filter((key) => !others.some((slot) => slot.key === key)) };
}
