// The locks that one batch holds until it commits. docs/architecture.md says which lock guards what.
import type { AutomationName } from "../../store/automations.ts";
import type { Transaction } from "../../store/store.ts";
import { Locked, NOT_READ } from "./obstacles.ts";

export function keyLock(workspaceId: number, key: string): string {
  return `${workspaceId} ${key}`;
}

/** For something of which an automation has one. */
export function partLock(automationId: number, part: "line" | "limits" | "keyless" | "any key" | "replay"): string {
  return `${part} ${automationId}`;
}

export function callLock(runId: string): string {
  return `call ${runId}`;
}

export class Locks {
  /** By name: whether it is held. A lock that another transaction had is not asked for again. */
  readonly #keys = new Map<string, boolean>();
  readonly #automations = new Map<string, boolean>();
  readonly #wantedKeys = new Set<string>();
  readonly #wantedAutomations = new Map<string, AutomationName>();
  #awaited: string[];

  /** The batch waits briefly for the `awaited` keys, before it holds anything. It waits for no other lock. */
  constructor(awaited: string[]) {
    this.#awaited = awaited;
  }

  /** Whatever a lock guards must be asked for after it, or the answer may be older than the lock. */
  want(key: string): void {
    if (!this.#keys.has(key)) this.#wantedKeys.add(key);
  }

  /** Throws `NOT_READ` or `Locked` unless all are held. */
  hold(keys: string[]): void {
    let [isKnown, isHeld] = [true, true];
    for (const key of keys) {
      const state = this.#keys.get(key);
      if (state === undefined) this.#wantedKeys.add(key);
      isKnown &&= state !== undefined;
      isHeld &&= state !== false;
    }
    if (!isHeld) throw new Locked(keys);
    if (!isKnown) throw NOT_READ;
  }

  /** An automation's lock is shared with other batches, and keeps out only changes to the automation itself. */
  wantShared(automation: AutomationName): boolean | undefined {
    const id = `${automation.workspaceId} ${automation.name}`;
    const isHeld = this.#automations.get(id);
    if (isHeld === undefined) this.#wantedAutomations.set(id, automation);
    return isHeld;
  }

  holdShared(automation: AutomationName): void {
    const isHeld = this.wantShared(automation);
    if (!isHeld) throw isHeld === undefined ? NOT_READ : new Locked();
  }

  take({ locks }: Transaction): Promise<void> | undefined {
    if (this.#wantedKeys.size + this.#wantedAutomations.size + this.#awaited.length === 0) return undefined;
    const [awaited, keys, automations] = [this.#awaited, [...this.#wantedKeys], [...this.#wantedAutomations]];
    this.#awaited = [];
    this.#wantedKeys.clear();
    this.#wantedAutomations.clear();
    return locks.tryToTake({ awaited, keys, automations: automations.map(([, each]) => each) }).then((held) => {
      for (const [index, key] of keys.entries()) this.#keys.set(key, held.keys[index] as boolean);
      for (const [index, [id]] of automations.entries()) this.#automations.set(id, held.automations[index] as boolean);
    });
  }
}
