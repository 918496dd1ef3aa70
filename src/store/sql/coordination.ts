import type { AutomationName } from "../automations.ts";
import type { LockWrites } from "../locks.ts";

/** How a transaction keeps out of the way of others. On SQLite there are none. */
export interface Coordination extends LockWrites {
  /** Waits until no batch uses the automations, and keeps new ones from them until the transaction ends. */
  excludeBatches(automations: AutomationName[]): Promise<void>;
  /** A number that no other open transaction has. It names the rows of counters that this one adds to. */
  writer(): number;
  drawEventNumbers(count: number, lastUsed: number): Promise<number[]>;
  /** No run has a higher `seq`, committed or not. */
  lastRunSeq(): Promise<number>;
}
