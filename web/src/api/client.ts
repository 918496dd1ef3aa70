import { type BelfryClient, createClient } from "../../../src/client/client.ts";
import { chosenWorkspace } from "../session/workspace-choice.ts";
import { sendChangesOnce } from "./changes.ts";
import { queryClient } from "./query-client.ts";

/** Signed in by the session's cookie. */
export const api: BelfryClient = createClient({
  url: window.location.origin,
  get workspace(): string | undefined {
    return chosenWorkspace();
  },
  intercept: sendChangesOnce({
    pause: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
    onDoubt: () => void queryClient.invalidateQueries(),
  }),
});
