import { api } from "../api/client.ts";
import { notifyFailure } from "../ui/notify.ts";
import { storedDraftsOf } from "./draft-storage.ts";

/** Forgets their unsaved drafts and loads the page anew, so that nothing stays for the next person. */
export async function signOut(personId: string): Promise<void> {
  try {
    await api.signOut();
  } catch (error) {
    return notifyFailure("You are still signed in", error);
  }
  for (const { key } of storedDraftsOf(personId)) localStorage.removeItem(key);
  window.location.assign("/sign-in");
}
