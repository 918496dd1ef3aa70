import type { AutomationName } from "./automations.ts";

export interface LockRequest {
  /** Keys to wait a moment for. Only a transaction that holds no lock yet may have any. */
  awaited: string[];
  /** Any texts. Each is locked for this transaction alone. */
  keys: string[];
  /** Their locks are shared, and keep out only `findForUpdate`. */
  automations: AutomationName[];
}

export interface LockWrites {
  /** Tells for each whether it is now held, until the transaction ends. It passes over those that another holds. */
  tryToTake(request: LockRequest): Promise<{ keys: boolean[]; automations: boolean[] }>;
}
