import type { Clock } from "../engine/clock.ts";
import type { Keyring } from "../store/keyring.ts";
import type { Store } from "../store/store.ts";

export interface AccessEnvironment {
  store: Store;
  clock: Clock;
  /** The server's own key. */
  apiKey: string;
  keyring: Keyring;
}
