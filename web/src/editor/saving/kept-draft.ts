// Unsaved work is kept in the browser, so that it outlasts a reload or a crash. Each open editor has its own slot.
import { isObject } from "../../../../src/core/json.ts";
import { parseJson, stringifyJson } from "../../../../src/core/json-text.ts";
import { type Draft, draftFromText } from "../draft/draft.ts";

export interface KeptDraft {
  draft: Draft;
  /** Of the automation, which tells it from a later one of the same name. Missing if an earlier release kept it. */
  createdAt?: string;
  /** The saved revision that it was made from. */
  revision?: number;
  /** When its editor was closed. Missing while that is open, and after a crash. */
  leftAt?: number | undefined;
}

export function readKept(key: string): KeptDraft | undefined {
  try {
    const kept = parseJson<KeptDraft & Partial<Draft>>(localStorage.getItem(key) ?? "{}");
    if (isObject(kept.draft?.definition)) return kept;
    // Earlier releases kept the draft's own fields.
    const { definition, text } = kept;
    if (!isObject(definition)) return undefined;
    return { draft: typeof text === "string" ? draftFromText(text, definition) : { definition } };
  } catch {
    return undefined;
  }
}

/** Undefined forgets it. */
export function keep(key: string, kept: KeptDraft | undefined): void {
  try {
    // First, so that a full storage leaves no older draft to come back.
    localStorage.removeItem(key);
    if (kept) localStorage.setItem(key, stringifyJson(kept));
  } catch {
    // Without storage the draft lives in the page, and leaving it still asks first.
  }
}

/** Only a draft with a `leftAt` comes back unasked. */
export function setLeftAt(key: string, leftAt: number | undefined): void {
  const kept = readKept(key);
  if (kept) keep(key, { ...kept, leftAt });
}
