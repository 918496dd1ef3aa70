import type { ListedDay } from "../core/days/calendar.ts";
import { type Plan, replanForDays } from "../core/schedule/plan.ts";
import type { Schedule } from "../core/schedule/schedule.ts";
import type { Instant } from "../core/time/units.ts";
import type { StoredAutomation } from "../store/automations.ts";
import type { StoredResource } from "../store/resources.ts";
import type { Reads } from "../store/store.ts";
import { Almanacs } from "./almanacs.ts";
import { digestOf } from "./digest.ts";
import { eachAutomation } from "./each-automation.ts";
import type { Environment } from "./environment.ts";
import { assertExpected, type Expectation } from "./expectation.ts";
import { liveSchedule, withPlan } from "./planning.ts";
import { deleteResource, saveResource } from "./resources.ts";
import type { VersionCache } from "./versions.ts";

export interface SavedCalendar {
  calendar: StoredResource;
  /** Each schedule that uses it, with its next occurrence from before the change. */
  replanned: { automation: StoredAutomation; before: Instant | null }[];
}

export function digestOfCalendar({ plain }: StoredResource): string {
  return (plain as { digest: string }).digest;
}

/** A workspace's own lists of days. A change and the new plans that follow from it are one write. */
export class Calendars {
  readonly #environment: Environment;
  readonly #versions: VersionCache;
  readonly #onPlanned: (dueAt: Instant | null) => void;

  constructor(environment: Environment, versions: VersionCache, onPlanned: (dueAt: Instant | null) => void) {
    this.#environment = environment;
    this.#versions = versions;
    this.#onPlanned = onPlanned;
  }

  async set(workspaceId: number, name: string, days: ListedDay[], expected?: Expectation): Promise<SavedCalendar> {
    const { store, clock } = this.#environment;
    const plain = { days, digest: digestOf(days) };
    const saved = await store.write(async (transaction): Promise<SavedCalendar> => {
      const now = clock.now();
      const found = await transaction.resources.find(workspaceId, "calendar", name);
      assertExpected("calendar", found && { name, digest: digestOfCalendar(found) }, expected);
      if (found && digestOfCalendar(found) === plain.digest) return { calendar: found, replanned: [] };
      const versions = this.#versions.within(transaction.automations);
      const [earlier, later] = [new Almanacs(transaction), new Almanacs(transaction)];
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
      return { calendar, replanned };
    });
    for (const { automation } of saved.replanned) this.#onPlanned(automation.tickDueAt);
    return saved;
  }

  delete(workspaceId: number, name: string): Promise<void> {
    return this.#environment.store.write((transaction) =>
      deleteResource(transaction, { workspaceId, kind: "calendar", name }),
    );
  }
}

async function plannedWith({ automations }: Reads, workspaceId: number, name: string): Promise<StoredAutomation[]> {
  const users: StoredAutomation[] = [];
  for await (const { draft: _draft, ...automation } of eachAutomation(automations, workspaceId)) {
    if (automation.plan && automation.schedule?.calendars?.includes(name)) users.push(automation);
  }
  return users;
}
