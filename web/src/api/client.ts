import { BelfryClient } from "../../../src/client/client.ts";
import { chosenWorkspace } from "../session/workspace-choice.ts";

/** Signed in by the session's cookie. */
export const api: BelfryClient = new BelfryClient({
  url: window.location.origin,
  get workspace(): string | undefined {
    return chosenWorkspace();
  },
});
