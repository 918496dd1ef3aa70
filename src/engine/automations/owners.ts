// An automation that is published under an owner stays that owner's, so that two deploys cannot undo each other.

import type { Problem } from "../../core/problem.ts";
import { errorAt } from "../../core/problem.ts";
import type { StoredAutomation } from "../../store/automations.ts";

export interface Ownership {
  owner?: string | undefined;
  /** Gives the automations to `owner`, or to nobody, whoever has them now. */
  takeOver?: boolean | undefined;
}

/** A publishing with no owner, as from the editor, is a correction that the next deploy replaces. */
export function ownerAfter(found: StoredAutomation | undefined, { owner, takeOver }: Ownership): string | null {
  return owner ?? (takeOver ? null : presentOwner(found));
}

export function problemsOfOwner(found: StoredAutomation | undefined, { owner, takeOver }: Ownership): Problem[] {
  const present = presentOwner(found);
  if (owner === undefined || takeOver || present === null || present === owner) return [];
  const message = `"${found?.name}" belongs to the owner "${present}". Rename it, or move it to "${owner}" with --take-over (in the API, take_over).`;
  return [errorAt(["name"], "other_owner", message)];
}

/** Its owner has given up a retired one. */
function presentOwner(found: StoredAutomation | undefined): string | null {
  return found === undefined || found.state === "retired" ? null : found.owner;
}
