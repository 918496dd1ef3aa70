import type { Written } from "../core/automation/written.ts";
import type { Instant } from "../core/time/units.ts";
import type { Actor } from "./access.ts";
import type { Page, PageRequest } from "./page.ts";

/** One saving of an automation's draft. */
export interface StoredRevision extends Written {
  revision: number;
  savedAt: Instant;
  savedBy: Actor | null;
  /** It gave way in a conflict, and never was the draft. */
  isSetAside: boolean;
}

export interface RevisionReads {
  find(automationId: number, revision: number): Promise<StoredRevision | undefined>;
  list(automationId: number, page: PageRequest): Promise<Page<StoredRevision>>;
}

export interface RevisionWrites {
  /** Gives it the next number. */
  add(
    automation: { id: number; workspaceId: number },
    revision: Omit<StoredRevision, "revision">,
  ): Promise<StoredRevision>;
  /** Removes those up to a number, except the draft. */
  removeUpTo(automationId: number, revision: number): Promise<void>;
}
