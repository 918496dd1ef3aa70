import type { Clock } from "../engine/clock.ts";
import type { Keyring } from "../store/keyring.ts";
import type { Store } from "../store/store.ts";
import type { IdentityProvider } from "./identity-provider.ts";

export interface AccessEnvironment {
  store: Store;
  clock: Clock;
  /** The server's own key. */
  apiKey: string;
  keyring: Keyring;
  /** Set if there is single sign-on. */
  provider?: IdentityProvider | undefined;
  arePasswordsOff?: boolean | undefined;
}
