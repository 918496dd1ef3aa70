import type { Clock } from "../engine/clock.ts";
import type { Store } from "../store/store.ts";

export interface AccessEnvironment {
  store: Store;
  clock: Clock;
  /** The server's own key. */
  apiKey: string;
  secretKey: string;
}
