// Unsaved work is kept in the browser, so that it outlasts a reload or a crash.
import { isObject } from "../../../../src/core/json.ts";
import { type Draft, draftFromText } from "../draft/draft.ts";

export interface KeptDraft {
  draft: Draft;
  /** Of the saved draft that it was made from. */
  etag: string;
}

export function readKept(key: string): KeptDraft | undefined {
  try {
    const { definition, text, etag } = JSON.parse(localStorage.getItem(key) ?? "{}");
    if (!isObject(definition) || typeof etag !== "string") return undefined;
    return { draft: typeof text === "string" ? draftFromText(text, definition) : { definition }, etag };
  } catch {
    return undefined;
  }
}

/** Undefined forgets it. */
export function keep(key: string, kept: KeptDraft | undefined): void {
  try {
    // First, so that a full storage leaves no older draft to come back.
    localStorage.removeItem(key);
    if (kept === undefined) return;
    localStorage.setItem(
      key,
      JSON.stringify({ etag: kept.etag, definition: kept.draft.definition, text: kept.draft.text }),
    );
  } catch {
    // Without storage the draft lives in the page, and leaving it still asks first.
  }
}
