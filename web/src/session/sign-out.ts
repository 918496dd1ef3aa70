import { api } from "../api/client.ts";
import { notifyFailure } from "../ui/notify.ts";

/** Loads the page anew, so that nothing stays in memory for the next person. */
export function signOut(): void {
  api.access.signOut().then(
    () => window.location.assign("/sign-in"),
    (error: unknown) => notifyFailure("You are still signed in", error),
  );
}
