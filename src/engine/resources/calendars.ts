import type { ListedDay } from "../../core/days/calendar.ts";
import { changeBetween } from "../../core/days/calendar.ts";
import { Refusal } from "../../core/problem.ts";
import type { KeyedState } from "../../core/schedule/keyed-plan.ts";
import { keyedStateAfterDays } from "../../core/schedule/keyed-plan.ts";
import { type Plan, replanForDays } from "../../core/schedule/plan.ts";
import type { Schedule } from "../../core/schedule/schedule.ts";
import type { Instant } from "../../core/time/units.ts";
import { quote } from "../../core/wording.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import type { StoredResource } from "../../store/resources.ts";
import type { Audit, Transaction } from "../../store/store.ts";
import { eachAutomation } from "../automations/each-automation.ts";
import type { VersionCache } from "../automations/versions.ts";
import { digestOf } from "../digest.ts";
import type { Environment } from "../environment.ts";
import { assertExpected, type Expectation } from "../expectation.ts";
import { liveSchedule, withPlan } from "../schedules/planning.ts";
import { CalendarLoader, daysOf } from "./calendar-loader.ts";
import { deleteResource, digestOfResource, saveResource } from "./resources.ts";

export interface SavedCalendar {
  calendar: StoredResource;
  /** Each schedule that uses it, with its next occurrence from before the change. */
  replanned: { automation: StoredAutomation; before: Instant | null }[];
}

/** A workspace's own lists of days. A change and the new plans that follow from it are one write. */
export class Calendars {
  readonly #environment: Environment;
  readonly #versions: VersionCache;
  readonly #onPlanned: (automation: StoredAutomation) => void;

  constructor(environment: Environment, versions: VersionCache, onPlanned: (automation: StoredAutomation) => void) {
    this.#environment = environment;
    this.#versions = versions;
    this.#onPlanned = onPlanned;
  }

  async set(
    workspaceId: number,
    name: string,
    days: ListedDay[],
    expected?: Expectation,
    audit?: Audit,
  ): Promise<SavedCalendar> {
    const { store, clock } = this.#environment;
    const plain = { days, digest: digestOf(days) };
    const saved = await store.write(async (transaction): Promise<SavedCalendar> => {
      const now = clock.now();
      const found = await transaction.resources.find(workspaceId, "calendar", name);
      assertExpected("calendar", found && { name, digest: digestOfResource(found) }, expected);
      if (found && digestOfResource(found) === plain.digest) return { calendar: found, replanned: [] };
      const versions = this.#versions.within(transaction.automations);
      const [earlier, later] = [new CalendarLoader(transaction), new CalendarLoader(transaction)];
      const users: [StoredAutomation, Schedule][] = [];
      for (const automation of await plannedWith(transaction, workspaceId, name)) {
        users.push([automation, (await liveSchedule(automation, versions, earlier)) as Schedule]);
      }
      const calendar = await saveResource(
        transaction,
        { workspaceId, kind: "calendar", name, plain, sealed: null },
        now,
      );
      const replanned: SavedCalendar["replanned"] = [];
      for (const [user, before] of users) {
        const plan = user.plan as Plan;
        const after = (await liveSchedule(user, versions, later)) as Schedule;
        const automation = withPlan(user, replanForDays(before, after, plan, now));
        await transaction.automations.update(automation);
        replanned.push({ automation, before: plan.next });
      }
      const freed = changeBetween(found ? daysOf(found) : [], days).removed.map(({ date }) => Date.parse(date));
      for (const user of await keyedUsersOf(transaction, workspaceId, name))
        await transaction.automations.update({
          ...user,
          keyed: keyedStateAfterDays(user.keyed as KeyedState, freed, now),
        });
      return { calendar, replanned };
    }, audit);
    for (const { automation } of saved.replanned) this.#onPlanned(automation);
    return saved;
  }

  delete(workspaceId: number, name: string, audit?: Audit): Promise<void> {
    return deleteResource(this.#environment.store, { workspaceId, kind: "calendar", name }, async (transaction) => {
      for (const user of await keyedUsersOf(transaction, workspaceId, name)) {
        const key = await transaction.schedules.keyUsing(user.id, name);
        if (key === undefined) continue;
        const reason = `the schedule ${quote(key)} of "${user.name}" uses it. Change that schedule first`;
        throw new Refusal(
          "conflict",
          "calendar_in_use",
          `The calendar ${quote(name)} cannot be deleted while ${reason}.`,
        );
      }
      await audit?.(transaction, undefined);
    });
  }
}

/** Locks all keyed automations first, so that no schedule comes to use the calendar meanwhile. */
async function keyedUsersOf(
  { automations, schedules }: Transaction,
  workspaceId: number,
  name: string,
): Promise<StoredAutomation[]> {
  const users: StoredAutomation[] = [];
  for (const each of await automations.findEachForUpdate(await automations.everKeyed(workspaceId))) {
    if (each.schedule?.calendars?.includes(name) || (await schedules.keyUsing(each.id, name)) !== undefined)
      users.push(each);
  }
  return users;
}

async function plannedWith(
  { automations }: Transaction,
  workspaceId: number,
  name: string,
): Promise<StoredAutomation[]> {
  const usesIt = ({ schedule }: StoredAutomation): boolean => schedule?.calendars?.includes(name) === true;
  const users: StoredAutomation[] = [];
  for await (const automation of eachAutomation(automations, workspaceId))
    if (usesIt(automation)) users.push(automation);
  return (await automations.findEachForUpdate(users)).filter(({ plan }) => plan !== null);
}
