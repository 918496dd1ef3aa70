import { LRUCache } from "lru-cache";
import type { Automation } from "../core/automation/automation.ts";
import { loadAutomation } from "../core/automation/check.ts";
import type { AutomationReads } from "../store/automations.ts";

const CACHED_CHARACTERS = 16_000_000;
const OVERHEAD_CHARACTERS = 500;

interface Compiled {
  automation: Automation;
  size: number;
}

/** Versions never change, so each is compiled once. */
export class VersionCache {
  readonly #committed = new LRUCache<string, Compiled>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: ({ size }) => size,
  });

  /** A transaction may read a version that is then rolled back, so what it compiles is shared only by `keep`. */
  within(automations: AutomationReads): Versions {
    const loaded = new Map<string, Compiled>();
    return {
      get: async (automationId, version) => {
        const key = `${automationId}/${version}`;
        const known = this.#committed.get(key) ?? loaded.get(key);
        if (known) return known.automation;
        const stored = await automations.version(automationId, version);
        if (stored === undefined) throw new Error(`Version ${version} is missing from the database.`);
        const automation = loadAutomation(stored.definition);
        loaded.set(key, { automation, size: JSON.stringify(stored.definition).length + OVERHEAD_CHARACTERS });
        return automation;
      },
      keep: () => {
        for (const [key, compiled] of loaded) this.#committed.set(key, compiled);
      },
    };
  }
}

export interface Versions {
  get(automationId: number, version: number): Promise<Automation>;
  keep(): void;
}
