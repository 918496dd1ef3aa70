import { useRef, useState } from "react";
import type { CalendarView, SavedCalendarView } from "../../../src/contract/calendars.ts";
import type { ListedDay } from "../../../src/core/days/calendar.ts";
import { api } from "../api/client.ts";
import { mayHaveHappened } from "../api/failures.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";

export interface CalendarEdits {
  days: ListedDay[];
  isEdited: boolean;
  edit(days: ListedDay[]): void;
  discard(): void;
  /** Edits that are made before its answer comes stay, unsaved. */
  save(days: ListedDay[]): Promise<SavedCalendarView>;
}

type Edited = Pick<CalendarView, "days" | "etag">;

export function useCalendarEdits(stored: CalendarView): CalendarEdits {
  // Edits keep the tag of what they began from, so that a refresh in between hides no one else's change.
  const [edited, setEdited] = useState<Edited>();
  const { days, etag } = edited ?? stored;
  const unanswered = useRef<Edited>(undefined);

  async function send(toSave: Edited): Promise<SavedCalendarView> {
    try {
      unanswered.current = undefined;
      const saved = await api.setCalendar(stored.name, { days: toSave.days }, { ifMatch: toSave.etag });
      queryClient.setQueryData(keys.calendar(stored.name), saved);
      setEdited((now) => now && { days: now.days, etag: saved.etag });
      return saved;
    } catch (error) {
      if (mayHaveHappened(error)) unanswered.current = toSave;
      throw error;
    } finally {
      for (const queryKey of [keys.calendars, keys.automations]) void queryClient.invalidateQueries({ queryKey });
    }
  }

  async function save(toSave: ListedDay[]): Promise<SavedCalendarView> {
    // A save that went through unanswered would otherwise pass for someone else's change.
    const open = unanswered.current;
    const earlier = open && open.days !== toSave ? await send(open) : undefined;
    const saved = await send({ days: toSave, etag: earlier?.etag ?? etag });
    setEdited((now) => (now?.days === days ? undefined : now));
    return saved;
  }

  return {
    days,
    isEdited: edited !== undefined,
    edit: (changed) => setEdited({ days: changed, etag }),
    discard: () => {
      unanswered.current = undefined;
      setEdited(undefined);
    },
    save,
  };
}
