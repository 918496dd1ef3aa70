import { ActionIcon, Button, Group, Modal, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconChevronLeft, IconChevronRight, IconFileUpload } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useBlocker, useNavigate, useParams } from "@tanstack/react-router";
import { type ReactNode, useMemo, useState } from "react";
import type { CalendarView, SavedCalendarView } from "../../../src/contract/calendars.ts";
import { inOrder, type ListedDay, toCalendar } from "../../../src/core/days/calendar.ts";
import { calendarDay, startOfDay } from "../../../src/core/time/calendar.ts";
import { formatDate } from "../../../src/core/time/date.ts";
import { plural } from "../../../src/core/wording.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { Notice } from "../forms/fields/notice.tsx";
import { PermittedButton } from "../session/permitted-button.tsx";
import { usePermission } from "../session/session.ts";
import { Time } from "../time/time.tsx";
import { viewerZone } from "../time/viewer-zone.ts";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { TextLink } from "../ui/link.tsx";
import { notifyDone, notifyFailure } from "../ui/notify.ts";
import { MainAndSide, Page, PageHeading, Panel } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { DayList } from "./day-list.tsx";
import { ImportForm } from "./import-form.tsx";
import { useCalendarEdits } from "./use-calendar-edits.ts";
import { YearView } from "./year-view.tsx";

export function CalendarPage(): ReactNode {
  const { name = "" } = useParams({ strict: false });
  const query = useQuery({ queryKey: keys.calendar(name), queryFn: () => api.getCalendar(name) });
  return (
    <Page>
      <Loaded query={query}>{(stored) => <CalendarEditor key={name} stored={stored} />}</Loaded>
    </Page>
  );
}

function CalendarEditor({ stored }: { stored: CalendarView }): ReactNode {
  const { name } = stored;
  const mayEdit = usePermission("edit").allowed;
  const today = startOfDay(viewerZone.wallTimeAt(Date.now()));
  const yearToShow = (days: ListedDay[]): number =>
    calendarDay(days.map(({ date }) => Date.parse(date)).find((date) => date >= today) ?? today).year;
  const [year, setYear] = useState(() => yearToShow(stored.days));
  const { days, isEdited, edit, discard, ...edits } = useCalendarEdits(stored);
  const calendar = useMemo(() => toCalendar(days), [days]);
  const [replanned, setReplanned] = useState<SavedCalendarView["replanned"]>([]);
  const [isImporting, importing] = useDisclosure();
  const leaving = useBlocker({ shouldBlockFn: () => true, disabled: !isEdited, withResolver: true });

  const setListed = (dates: string[], isListed: boolean): void =>
    edit(
      isListed
        ? inOrder([...days, ...dates.map((date) => ({ date, name: "" }))])
        : days.filter(({ date }) => !dates.includes(date)),
    );
  const save = async (toSave: ListedDay[]): Promise<void> => {
    setReplanned((await edits.save(toSave)).replanned);
    notifyDone(`Saved the calendar ${name}.`);
  };
  const saving = useMutation({
    mutationFn: save,
    onError: (error) => notifyFailure("The calendar was not saved", error),
  });

  const actions = (
    <Group gap="xs">
      {isEdited ? (
        <Button variant="default" onClick={discard}>
          Discard changes
        </Button>
      ) : (
        <DeleteButton name={name} />
      )}
      <PermittedButton
        permission="edit"
        variant="default"
        leftSection={<IconFileUpload size={16} />}
        onClick={importing.open}
      >
        Import
      </PermittedButton>
      <PermittedButton
        permission="edit"
        disabledReason={isEdited ? undefined : "Nothing has changed."}
        loading={saving.isPending}
        onClick={() => saving.mutate(days)}
      >
        Save
      </PermittedButton>
    </Group>
  );
  const turning = (
    <Group gap={6}>
      <ActionIcon size={30} variant="default" aria-label="Previous year" onClick={() => setYear(year - 1)}>
        <IconChevronLeft size={16} aria-hidden />
      </ActionIcon>
      <ActionIcon size={30} variant="default" aria-label="Next year" onClick={() => setYear(year + 1)}>
        <IconChevronRight size={16} aria-hidden />
      </ActionIcon>
    </Group>
  );
  return (
    <>
      <PageHeading
        title={name}
        description={`${plural(days.length, "day")}. Saving plans the schedules that use it anew.`}
        actions={actions}
      />
      {replanned.length > 0 && <Replanned replanned={replanned} />}
      <MainAndSide>
        <Panel
          title={String(year)}
          description={mayEdit && "Click a day to add or remove it. Hold Shift for all days since the last click."}
          actions={turning}
          isPadded
        >
          <YearView
            {...{ year, today, calendar }}
            onSet={mayEdit ? (dates, isListed) => setListed(dates.map(formatDate), isListed) : undefined}
          />
        </Panel>
        <Panel title={`Days in ${year}`} description="The forecast gives a day's name as the reason." isPadded>
          <DayList
            days={days.filter(({ date }) => date.startsWith(`${year}-`))}
            readOnly={!mayEdit}
            onName={(date, text) => edit(days.map((day) => (day.date === date ? { date, name: text } : day)))}
            onRemove={(date) => setListed([date], false)}
          />
        </Panel>
      </MainAndSide>
      <Modal opened={isImporting} onClose={importing.close} title={`Import into ${name}`} size="lg">
        <ImportForm
          days={days}
          onSave={(read) => save(read).then(() => setYear(yearToShow(read)))}
          onClose={importing.close}
        />
      </Modal>
      {leaving.status === "blocked" && (
        <ConfirmDialog
          title="Leave with unsaved changes?"
          confirmLabel="Discard and leave"
          onConfirm={async () => leaving.proceed()}
          onClose={leaving.reset}
        >
          <Text size="sm">Your changes to this calendar are not saved yet.</Text>
        </ConfirmDialog>
      )}
    </>
  );
}

function Replanned({ replanned }: Pick<SavedCalendarView, "replanned">): ReactNode {
  return (
    <Notice tone="info" title="The change has moved these schedules">
      {replanned.map(({ automation, next_occurrence: next }) => (
        <span key={automation}>
          <TextLink to="/automations/$name/forecast" params={{ name: automation }} underline="always">
            {automation}
          </TextLink>{" "}
          {next === null ? (
            "has no further occurrence."
          ) : (
            <>
              occurs next on <Time at={next} relative="none" />
            </>
          )}
        </span>
      ))}
    </Notice>
  );
}

function DeleteButton({ name }: { name: string }): ReactNode {
  const [isAsking, { open, close }] = useDisclosure();
  const navigate = useNavigate();
  const remove = async (): Promise<void> => {
    await api.deleteCalendar(name);
    await queryClient.invalidateQueries({ queryKey: keys.calendarList });
  };
  const leave = async (): Promise<void> => {
    await navigate({ to: "/calendars" });
    queryClient.removeQueries({ queryKey: keys.calendar(name) });
    await queryClient.invalidateQueries({ queryKey: keys.calendars });
  };
  return (
    <>
      <PermittedButton permission="edit" variant="default" onClick={open}>
        Delete
      </PermittedButton>
      {isAsking && (
        <ConfirmDialog
          title={`Delete the calendar ${name}?`}
          confirmLabel="Delete"
          onConfirm={remove}
          onDone={leave}
          onClose={close}
        >
          <Text size="sm">
            Its days are lost. A calendar that a live version or an active run needs cannot be deleted.
          </Text>
        </ConfirmDialog>
      )}
    </>
  );
}
