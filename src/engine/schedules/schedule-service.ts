import { setImmediate as yieldTurn } from "node:timers/promises";
import type { Json, JsonObject } from "../../core/json.ts";
import type { Path, Problem } from "../../core/problem.ts";
import { InvalidInput } from "../../core/problem.ts";
import { triggerFor } from "../../core/schedule/keyed.ts";
import type { KeyedState } from "../../core/schedule/keyed-plan.ts";
import type { Planned, PlansRequest } from "../../core/schedule/requests.ts";
import { answerPlans } from "../../core/schedule/requests.ts";
import type { Instant } from "../../core/time/units.ts";
import type { Actor } from "../../store/access.ts";
import type { AutomationName, StoredAutomation } from "../../store/automations.ts";
import type { StoredSchedule } from "../../store/schedules.ts";
import type { Audit } from "../../store/store.ts";
import { calendarsOfTriggers } from "../automations/checker.ts";
import { assertPublished, existingAutomation } from "../automations/refusals.ts";
import type { VersionCache, Versions } from "../automations/versions.ts";
import type { Batch } from "../commit/batch.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import type { Environment } from "../environment.ts";
import { CalendarLoader } from "../resources/calendar-loader.ts";
import { compileKeyed, completeKeyed, upToDate } from "./keyed-schedules.ts";
import {
  endPause,
  existingSchedule,
  giveUpPlan,
  keyedTriggerOfLive,
  pause,
  replace,
  resume,
} from "./schedule-changes.ts";

/** A schedule as a request gives it. `at` is its place there. */
export interface GivenSchedule {
  key: string;
  fields: JsonObject;
  /** Undefined keeps what is stored. */
  data: Json | undefined;
  subject?: string | undefined;
  at: Path;
}

export interface ShownSchedule {
  stored: StoredSchedule;
  /** Whether its plan is being followed. */
  isRunning: boolean;
  description: string | null;
  timezone: string | null;
  problems: Problem[];
}

interface Asked {
  audit?: Audit | undefined;
  /** Checks can take seconds, so the API passes one that runs on another thread. */
  plan?: (request: PlansRequest) => Promise<Planned[]>;
}

const SHOWN_PER_TURN = 100;

/** Sets, pauses and deletes the schedules of keys, and shows them as they stand. */
export class ScheduleService {
  readonly #environment: Environment;
  readonly #writer: BatchWriter;
  readonly #versions: Versions;
  readonly #onPlanned: (dueAt: Instant | null) => void;

  constructor(
    environment: Environment,
    writer: BatchWriter,
    versions: VersionCache,
    onPlanned: (dueAt: Instant | null) => void,
  ) {
    this.#environment = environment;
    this.#writer = writer;
    this.#versions = versions.committed(environment.store.read.automations);
    this.#onPlanned = onPlanned;
  }

  /** All or none. */
  async set(
    owner: AutomationName,
    all: GivenSchedule[],
    { audit, plan = answerPlans }: Asked = {},
  ): Promise<ShownSchedule[]> {
    const { store, clock } = this.#environment;
    const seen = await this.#automation(owner);
    const { defaults } = keyedTriggerOfLive(seen, await this.#versions.get(seen.id, seen.version as number));
    const triggers = all.map(({ fields }) => triggerFor(defaults, fields));
    const planned = await plan({
      automation: seen.name,
      defaults,
      schedules: all.map(({ key, fields, at }) => ({ key, fields, at })),
      now: clock.now(),
      dayLists: await calendarsOfTriggers(triggers, store.read, seen.workspaceId),
    });
    const shown = await this.#change(seen, all, audit, (batch, automation) =>
      all.map((given, index): ShownSchedule => {
        const own = planned[index] as Planned;
        const stored = replace(batch, automation, given, own, seen.keyed as KeyedState);
        return { ...own, stored, isRunning: automation.keyed?.isOn === true };
      }),
    );
    for (const { stored } of shown) this.#onPlanned(stored.dueAt);
    return shown;
  }

  async delete(owner: AutomationName, key: string, audit?: Audit): Promise<void> {
    await this.#change(await this.#automation(owner), [{ key }], audit, (batch, automation) => {
      const stored = existingSchedule(batch.schedules.find({ automationId: automation.id, key }), automation, key);
      giveUpPlan(batch, automation, stored);
      batch.schedules.put(stored, undefined);
      if (stored.isPaused) endPause(batch, stored);
    });
  }

  async setPaused(
    owner: AutomationName,
    key: string,
    isPaused: boolean,
    actor?: Actor,
    audit?: Audit,
  ): Promise<ShownSchedule> {
    const seen = await this.#automation(owner);
    const changed = await this.#change(seen, [{ key }], audit, (batch, automation) => {
      const stored = existingSchedule(batch.schedules.find({ automationId: automation.id, key }), automation, key);
      if (stored.isPaused === isPaused) return stored;
      const after = isPaused ? pause(batch, automation, stored, actor) : resume(batch, automation, stored);
      batch.schedules.put(stored, after);
      return after;
    });
    this.#onPlanned(changed.dueAt);
    return (await this.show(seen, [changed]))[0] as ShownSchedule;
  }

  async find(automation: StoredAutomation, key: string): Promise<ShownSchedule> {
    const stored = await this.#environment.store.read.schedules.find({ automationId: automation.id, key });
    return (await this.show(automation, [existingSchedule(stored, automation, key)]))[0] as ShownSchedule;
  }

  /** With their plans as they will be once every change to the automation has reached them. */
  async show(automation: StoredAutomation, all: StoredSchedule[]): Promise<ShownSchedule[]> {
    const { store, clock } = this.#environment;
    const { id, name, version, workspaceId, keyed } = automation;
    if (all.length === 0) return [];
    const { trigger } = await this.#versions.get(id, version as number);
    const calendars = new CalendarLoader(store.read);
    const shown: ShownSchedule[] = [];
    for (const stored of all) {
      const plain = trigger.type === "keyed_schedule" ? compileKeyed(trigger, stored) : undefined;
      if (plain === undefined || plain instanceof InvalidInput) {
        shown.push({ stored, isRunning: false, description: null, timezone: null, problems: plain?.problems ?? [] });
        continue;
      }
      const schedule = completeKeyed(plain, name, stored.key, await calendars.of(workspaceId, plain.dayUses));
      const { current } = upToDate(stored, schedule, keyed as KeyedState, clock.now());
      const { description, zone } = schedule;
      shown.push({ stored: current, isRunning: keyed?.isOn === true, description, timezone: zone.name, problems: [] });
      if (shown.length % SHOWN_PER_TURN === 0) await yieldTurn();
    }
    return shown;
  }

  async #automation({ workspaceId, name }: AutomationName): Promise<StoredAutomation> {
    const automation = existingAutomation(await this.#environment.store.read.automations.find(workspaceId, name), name);
    assertPublished(automation);
    return automation;
  }

  #change<Result>(
    seen: StoredAutomation,
    all: { key: string }[],
    audit: Audit | undefined,
    work: (batch: Batch, automation: StoredAutomation) => Result,
  ): Promise<Result> {
    return this.#writer.serve((batch) => {
      for (const { key } of all) batch.schedules.expect({ automationId: seen.id, key });
      const found = batch.catalog.named(seen);
      const result = work(batch, existingAutomation(found?.id === seen.id ? found : undefined, seen.name));
      if (audit) batch.audit((transaction) => audit(transaction, result));
      return result;
    }, all.length);
  }
}
