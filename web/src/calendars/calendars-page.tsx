import { Modal, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconCalendar, IconPlus } from "@tabler/icons-react";
import { useNavigate } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { z } from "zod";
import type { CalendarSummaryView } from "../../../src/contract/calendars.ts";
import { resourceName } from "../../../src/core/resources/names.ts";
import { validOrThrow } from "../../../src/core/schema/validate.ts";
import { plural } from "../../../src/core/wording.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { Time } from "../time/time.tsx";
import { type Column, DataTable, Remark } from "../ui/data-table.tsx";
import { FormFrame } from "../ui/form-frame.tsx";
import { TextLink } from "../ui/link.tsx";
import { Page, PageHeading, Panel } from "../ui/page.tsx";
import { EmptyState, Loaded } from "../ui/states.tsx";
import { useForm } from "../ui/use-form.ts";
import { dateInWords } from "./dates.ts";
import { useCalendars } from "./use-day-lists.ts";

const newCalendar = z.object({ name: resourceName("closures") });

const COLUMNS: Column<CalendarSummaryView>[] = [
  {
    title: "Calendar",
    cell: ({ name }) => (
      <TextLink to="/calendars/$name" params={{ name }} fw={600}>
        {name}
      </TextLink>
    ),
  },
  {
    title: "Days",
    cell: ({ day_count, first_date, last_date }) => (
      <>
        {plural(day_count, "day")}
        {first_date && last_date && (
          <Remark>{[...new Set([first_date, last_date])].map(dateInWords).join(" to ")}</Remark>
        )}
      </>
    ),
  },
  { title: "Changed", needsTitle: true, cell: ({ updated_at }) => <Time at={updated_at} relative="below" /> },
];

export function CalendarsPage(): ReactNode {
  const [isCreating, { open, close }] = useDisclosure();
  const create = (
    <PermittedButton permission="edit" leftSection={<IconPlus size={16} />} onClick={open}>
      New calendar
    </PermittedButton>
  );
  return (
    <Page>
      <PageHeading
        title="Calendars"
        description="Your own days off, for schedules and delays to keep clear of."
        actions={create}
      />
      <Panel>
        <Loaded query={useCalendars()}>
          {(rows) =>
            rows.length === 0 ? (
              <EmptyState title="No calendars yet" icon={IconCalendar}>
                Add one for company closures or a release freeze, then pick its days or import them from a file. Public
                holidays need none: choose the region in the schedule.
              </EmptyState>
            ) : (
              <DataTable
                label="Calendars"
                columns={COLUMNS}
                rows={rows.toSorted((a, b) => a.name.localeCompare(b.name))}
                keyOf={({ name }) => name}
              />
            )
          }
        </Loaded>
      </Panel>
      <Modal opened={isCreating} onClose={close} title="New calendar">
        <NewCalendarForm onClose={close} />
      </Modal>
    </Page>
  );
}

function NewCalendarForm({ onClose }: { onClose: () => void }): ReactNode {
  const navigate = useNavigate();
  const form = useForm(
    { name: "" },
    async (values) => {
      const { name } = validOrThrow(newCalendar, { name: values.name.trim() });
      await api.setCalendar(name, { days: [] }, { ifNoneMatch: "*" });
      await queryClient.invalidateQueries({ queryKey: keys.calendars });
      return name;
    },
    (name) => navigate({ to: "/calendars/$name", params: { name } }),
  );
  return (
    <FormFrame form={form} submitLabel="Create" onCancel={onClose}>
      <TextInput
        label="Name"
        description="Automations call it by this, so it cannot be changed."
        placeholder="closures"
        data-autofocus
        {...form.field("name")}
      />
    </FormFrame>
  );
}
