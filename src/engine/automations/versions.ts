import { LRUCache } from "lru-cache";
import type { Automation } from "../../core/automation/automation.ts";
import { loadAutomation } from "../../core/automation/check.ts";
import type { JsonObject } from "../../core/json.ts";
import { Unreadable } from "../../core/problem.ts";
import type { RunContext } from "../../core/run/context.ts";
import type { Instant } from "../../core/time/units.ts";
import type { AutomationReads } from "../../store/automations.ts";
import type { Log } from "../environment.ts";

const CACHED_CHARACTERS = 16_000_000;
const OVERHEAD_CHARACTERS = 500;
const UNREADABLE_KEPT = 10_000;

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
  readonly #unreadable = new LRUCache<string, Unreadable>({ max: UNREADABLE_KEPT });
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
  }

  find(automationId: number, version: number): Automation | Unreadable | undefined {
    const key = keyOf(automationId, version);
    return this.#committed.get(key)?.automation ?? this.#unreadable.get(key);
  }

  /** Only for a version that is committed. The number of one that is rolled back is used again. */
  add(automationId: number, version: number, stored: { definition: JsonObject } | undefined): Automation | Unreadable {
    const key = keyOf(automationId, version);
    const { definition } = existingVersion(stored, version);
    try {
      const automation = loadAutomation(definition);
      this.#committed.set(key, { automation, size: JSON.stringify(definition).length + OVERHEAD_CHARACTERS });
      return automation;
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.#unreadable.set(key, error);
      const details = { automation: definition.name, version, reason: error.message };
      this.#log.warn(
        details,
        "This node cannot read a version, and leaves its runs, ticks and events to one that can.",
      );
      return error;
    }
  }

  /** For reads outside a transaction. */
  committed(automations: AutomationReads): Versions {
    return {
      get: async (automationId, version) => {
        const known =
          this.find(automationId, version) ??
          this.add(automationId, version, await automations.version(automationId, version));
        if (known instanceof Unreadable) throw known;
        return known;
      },
    };
  }

  /** For a transaction that may write versions. What it compiles is not kept. */
  within(automations: AutomationReads): Versions {
    return {
      get: async (automationId, version) => {
        const known = this.find(automationId, version);
        if (known instanceof Unreadable) throw known;
        return (
          known ?? loadAutomation(existingVersion(await automations.version(automationId, version), version).definition)
        );
      },
    };
  }
}

function existingVersion<Stored>(stored: Stored | undefined, version: number): Stored {
  if (stored === undefined) throw new Error(`Version ${version} is missing from the database.`);
  return stored;
}

/** Ending a run needs no version. Whatever does need one throws. */
export function withoutAutomation(reason: Unreadable, now: Instant): RunContext {
  return {
    get automation(): Automation {
      throw reason;
    },
    vars: {},
    now,
  };
}

function keyOf(automationId: number, version: number): string {
  return `${automationId}/${version}`;
}

export interface Versions {
  /** Throws `Unreadable` if only another node can compile it. */
  get(automationId: number, version: number): Promise<Automation>;
}
