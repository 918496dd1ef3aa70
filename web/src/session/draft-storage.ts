// Where a person's unsaved drafts lie in the browser's storage.
import type { Membership } from "./session.ts";

function prefixOf(personId: string): string {
  return `belfry-draft ${personId} `;
}

export function storageKeyOf({ person, workspace }: Membership, name: string): string {
  return `${prefixOf(person.id)}${workspace.id} ${name}`;
}

/** In all of their workspaces. */
export function storedDraftsOf(personId: string): { key: string; name: string }[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefixOf(personId)));
    return keys.map((key) => ({ key, name: key.slice(key.lastIndexOf(" ") + 1) }));
  } catch {
    // With storage turned off, nothing was kept.
    return [];
  }
}
