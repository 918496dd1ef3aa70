import type { Written } from "../../../../src/core/automation/written.ts";
import { isObject, type JsonObject } from "../../../../src/core/json.ts";
import { errorAt, type Problem } from "../../../../src/core/problem.ts";
import { type Position, readDocument } from "../../../../src/document/read.ts";
import { withCommentsOf } from "../../../../src/document/written.ts";
import type { PendingInput } from "../../forms/fields/pending.ts";

export interface Draft {
  /** While the YAML has faults: what it said when it last had none. */
  definition: JsonObject;
  /** The YAML as typed, if that was the last thing to be edited. */
  text?: string | undefined;
  /** In place of a readable `text`: the last one, whose comments go with the draft. */
  commented?: string | undefined;
  /** Why that text cannot be read. */
  faults?: (Problem & Position)[] | undefined;
  /** What forms show and the definition cannot hold. Never empty. */
  pending?: PendingInput[] | undefined;
}

export function draftFromText(text: string, before: JsonObject): Draft {
  const { value, problems } = readDocument(text);
  if (isObject(value)) return { definition: value, text };
  const notFields = errorAt([], "invalid_field", 'Expected an automation with "name", "trigger" and "steps".');
  return { definition: before, text, faults: problems.length > 0 ? problems : [{ ...notFields, line: 1, column: 1 }] };
}

export function draftFrom({ definition, yaml }: Written): Draft {
  return { definition, text: yaml ?? undefined };
}

/** The text that has the draft's comments. */
export function commentsOf({ text, faults, commented }: Draft): string | undefined {
  return faults ? commented : (text ?? commented);
}

// Writing the YAML takes a while, and several parts of the page ask for it.
const written = new WeakMap<Draft, Written>();

/** What saving the draft would store. */
export function writtenOf(draft: Draft): Written {
  if (!written.has(draft)) written.set(draft, withCommentsOf(commentsOf(draft), draft.definition));
  return written.get(draft) as Written;
}

/** It shows something that cannot be saved yet. */
export function isUnfinished({ faults, pending }: Draft): boolean {
  return faults !== undefined || pending !== undefined;
}
