import { LRUCache } from "lru-cache";
import type { Automation } from "../core/automation/automation.ts";
import { loadAutomation } from "../core/automation/check.ts";
import type { JsonObject } from "../core/json.ts";
import type { AutomationReads, StoredAutomation } from "../store/automations.ts";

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
    const fetched = new Map<string, { definition: JsonObject }>();
    return {
      fetchLive: async (stored) => {
        const ids = stored.filter(({ id, version }) => !this.#committed.has(keyOf(id, version))).map(({ id }) => id);
        if (ids.length === 0) return;
        for (const live of await automations.liveDefinitions(ids))
          fetched.set(keyOf(live.automationId, live.version), live);
      },
      get: async (automationId, version) => {
        const key = keyOf(automationId, version);
        const known = this.#committed.get(key) ?? loaded.get(key);
        if (known) return known.automation;
        const stored = fetched.get(key) ?? (await automations.version(automationId, version));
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

function keyOf(automationId: number, version: number | null): string {
  return `${automationId}/${version}`;
}

export interface Versions {
  /** One query for the live versions that are about to be asked for. */
  fetchLive(automations: StoredAutomation[]): Promise<void>;
  get(automationId: number, version: number): Promise<Automation>;
  keep(): void;
}
