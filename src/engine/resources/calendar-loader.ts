import { type Calendar, type ListedDay, toCalendar } from "../../core/days/calendar.ts";
import { type DayLists, type DayUse, holidaysFor, NO_DAY_LISTS, namesOf } from "../../core/days/day-lists.ts";
import type { StoredResource } from "../../store/resources.ts";
import type { Reads } from "../../store/store.ts";

const HOW_TO_ADD = 'An editor can add it under Calendars, or with "belfry calendars import".';

export function daysOf({ plain }: StoredResource): ListedDay[] {
  return (plain as { days: ListedDay[] }).days;
}

/** Reads each calendar once. It lasts for one transaction or request, so that no edit on any node goes unseen. */
export class CalendarLoader {
  readonly #resources: Reads["resources"];
  readonly #calendars = new Map<string, Promise<Calendar | undefined>>();

  constructor({ resources }: Pick<Reads, "resources">) {
    this.#resources = resources;
  }

  async of(workspaceId: number, uses: DayUse[]): Promise<DayLists> {
    if (uses.length === 0) return NO_DAY_LISTS;
    const names = namesOf(uses, "calendar");
    const calendars = new Map<string, Calendar>();
    for (const name of names) {
      const calendar = await this.#calendar(workspaceId, name);
      if (calendar) calendars.set(name, calendar);
    }
    // The other names serve only to suggest one in place of a missing one.
    const calendarNames = calendars.size < names.length ? await this.#resources.names(workspaceId, "calendar") : names;
    return { holidays: await holidaysFor(uses), calendars, calendarNames, howToAdd: HOW_TO_ADD };
  }

  #calendar(workspaceId: number, name: string): Promise<Calendar | undefined> {
    const key = `${workspaceId}/${name}`;
    const calendar =
      this.#calendars.get(key) ??
      this.#resources.find(workspaceId, "calendar", name).then((stored) => stored && toCalendar(daysOf(stored)));
    this.#calendars.set(key, calendar);
    return calendar;
  }
}
