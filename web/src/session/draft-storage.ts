// Where a person's unsaved drafts lie in the browser's storage.
import type { Membership } from "./session.ts";

function prefixOf(personId: string): string {
  return `belfry-draft ${personId} `;
}

/** A slot for one open editor. */
export function newStorageKey({ person, workspace }: Membership, name: string): string {
  return `${prefixOf(person.id)}${workspace.id} ${crypto.getRandomValues(new Uint32Array(2)).join("-")} ${name}`;
}

/** The slots of one automation. */
export function storageKeysOf({ person, workspace }: Membership, name: string): string[] {
  return storedDraftsOf(person.id)
    .filter((each) => each.name === name && each.key.startsWith(`${prefixOf(person.id)}${workspace.id} `))
    .map(({ key }) => key);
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
