// A check as plain JSON, both ways, so that another thread can make it.
import { type DayLists, type DayUse, dayUsesIn, holidaysFor } from "../days/day-lists.ts";
import type { Problem } from "../problem.ts";
import type { ConnectionType } from "../resources/connection.ts";
import { signingWarning } from "../resources/signing-secret.ts";
import type { Inventory, ResourceUse } from "../resources/uses.ts";
import type { Instant, WallTime } from "../time/units.ts";
import { checkAutomation } from "./check.ts";

/** Without holidays, which the thread that needs them loads. */
export interface PlainDayLists extends Pick<DayLists, "calendarNames" | "howToAdd"> {
  calendars: [name: string, days: [WallTime, string][]][];
}

export interface PlainInventory extends Pick<Inventory, "secrets" | "variables" | "topics" | "hasPublicUrl"> {
  /** The secrets whose value has not the form for a signature. */
  unfitToSign: string[];
  connections: [string, ConnectionType][];
}

export interface CheckRequest {
  definition: unknown;
  now: Instant;
  inventory: PlainInventory;
  dayLists: PlainDayLists;
}

export interface CheckResult {
  problems: Problem[];
  /** What must still exist when it is published. Empty if a problem is an error. */
  uses: ResourceUse[];
  dayUses: DayUse[];
}

export function plainDayLists({ calendars = new Map(), calendarNames, howToAdd }: DayLists): PlainDayLists {
  return { calendars: [...calendars].map(([name, days]) => [name, [...days]]), calendarNames, howToAdd };
}

export async function dayListsFrom({ calendars, ...rest }: PlainDayLists, uses: DayUse[]): Promise<DayLists> {
  const holidays = await holidaysFor(uses);
  return { ...rest, holidays, calendars: new Map(calendars.map(([name, days]) => [name, new Map(days)])) };
}

export function plainInventory(inventory: Inventory): PlainInventory {
  const { secrets, variables, topics, hasPublicUrl, connections } = inventory;
  const unfitToSign = secrets.filter((name) => inventory.signingWarning?.(name) !== undefined);
  return { secrets, variables, topics, hasPublicUrl, unfitToSign, connections: [...connections] };
}

export async function answerCheck({ definition, now, inventory, dayLists }: CheckRequest): Promise<CheckResult> {
  const known: Inventory = {
    ...inventory,
    connections: new Map(inventory.connections),
    signingWarning: (name) => (inventory.unfitToSign.includes(name) ? signingWarning(name, "") : undefined),
  };
  const { automation, problems } = checkAutomation(
    definition,
    now,
    known,
    await dayListsFrom(dayLists, dayUsesIn(definition)),
  );
  return { problems, uses: automation?.uses ?? [], dayUses: automation?.dayUses ?? [] };
}
