import {
  answerCheck,
  type CheckRequest,
  type CheckResult,
  type PlainDayLists,
  type PlainInventory,
  plainDayLists,
  plainInventory,
} from "../../core/automation/check-request.ts";
import type { DayUse } from "../../core/days/day-lists.ts";
import { dayUsesIn } from "../../core/days/day-lists.ts";
import type { JsonObject } from "../../core/json.ts";
import { capProblems } from "../../core/problem.ts";
import type { Inventory } from "../../core/resources/uses.ts";
import type { Instant } from "../../core/time/units.ts";
import type { Reads } from "../../store/store.ts";
import { CalendarLoader } from "../resources/calendar-loader.ts";
import { problemsOfCalls } from "./called.ts";

/** A check can take seconds, so the API passes one that runs on another thread. */
export type Check = (request: CheckRequest) => Promise<CheckResult>;

/** Checks the definitions of one request against what their workspace has. Never use it within a transaction. */
export class Checker {
  readonly #reads: Reads;
  readonly #calendars: CalendarLoader;
  readonly #workspaceId: number;
  readonly #inventory: PlainInventory;
  readonly #check: Check;

  constructor(reads: Reads, workspaceId: number, inventory: Inventory, check: Check = answerCheck) {
    this.#reads = reads;
    this.#calendars = new CalendarLoader(reads);
    this.#workspaceId = workspaceId;
    this.#inventory = plainInventory(inventory);
    this.#check = check;
  }

  async check(definition: unknown, now: Instant): Promise<CheckResult> {
    return (await this.checkTogether([definition], now))[0] as CheckResult;
  }

  /** They may call each other. */
  async checkTogether(definitions: unknown[], now: Instant): Promise<CheckResult[]> {
    const results: CheckResult[] = [];
    for (const [index, ofCalls] of (await problemsOfCalls(this.#reads, this.#workspaceId, definitions)).entries()) {
      const result = await this.#checkAlone(definitions[index], now);
      results.push({ ...result, problems: capProblems([...result.problems, ...ofCalls]) });
    }
    return results;
  }

  async #checkAlone(definition: unknown, now: Instant): Promise<CheckResult> {
    const dayLists = await calendarsNamedIn(dayUsesIn(definition), this.#calendars, this.#workspaceId);
    return this.#check({ definition, now, inventory: this.#inventory, dayLists });
  }
}

export async function calendarsNamedIn(
  uses: DayUse[],
  loader: CalendarLoader,
  workspaceId: number,
): Promise<PlainDayLists> {
  return plainDayLists(
    await loader.of(
      workspaceId,
      uses.filter(({ kind }) => kind === "calendar"),
    ),
  );
}

export async function calendarsOfTriggers(
  triggers: JsonObject[],
  reads: Reads,
  workspaceId: number,
): Promise<PlainDayLists> {
  const uses = triggers.flatMap((trigger) => dayUsesIn({ trigger })).filter(({ kind }) => kind === "calendar");
  return plainDayLists(await new CalendarLoader(reads).of(workspaceId, uses));
}
