import { Button, Group, Modal } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconBroadcast, IconSearch, IconSend } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { EventView } from "../../../src/contract/events.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import type { SearchText } from "../search-text.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { Time } from "../time/time.tsx";
import { viewerZone } from "../time/viewer-zone.ts";
import { type Column, DataTable, Remark } from "../ui/data-table.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { TextLink } from "../ui/link.tsx";
import { MatchCount } from "../ui/match-count.tsx";
import { Page, PageHeading, Panel } from "../ui/page.tsx";
import { Pager } from "../ui/pager.tsx";
import { PeriodFilter } from "../ui/period-filter.tsx";
import { EmptyState, Loaded } from "../ui/states.tsx";
import { UnknownChoice, useUnknownFilter } from "../ui/unknown-choice.tsx";
import { Effects } from "./effects.tsx";
import { SendEventForm } from "./send-event-form.tsx";

const REFRESH_MS = 2000;
const PARAMETERS = ["type", "key", "subject", "from", "to", "cursor"];
const route = getRouteApi("/shell/events");

const COLUMNS: Column<EventView>[] = [
  {
    title: "Event",
    width: "28%",
    cell: ({ id, type, key }) => (
      <>
        <TextLink to="/events/$id" params={{ id }} fw={600} title={id}>
          {type}
        </TextLink>
        <Remark>{key ?? "No key"}</Remark>
      </>
    ),
  },
  { title: "Accepted", width: "13.5rem", cell: ({ accepted_at }) => <Time at={accepted_at} relative="below" /> },
  { title: "What it did", cell: (event) => <Effects event={event} /> },
];

export function EventsPage(): ReactNode {
  const { type, key, subject, from, to, cursor } = route.useSearch();
  const navigate = route.useNavigate();
  const [isSending, { open, close }] = useDisclosure();
  const change = (changed: SearchText<"type" | "key" | "subject" | "from" | "to" | "cursor">): void =>
    void navigate({ to: "/events", search: { type, key, subject, from, to, ...changed } });
  const filter = {
    type: type?.trim() || undefined,
    key: key?.trim() || undefined,
    subject: subject?.trim() || undefined,
    from,
    to,
  };
  const asked = { ...filter, cursor };
  const query = useQuery({
    queryKey: [...keys.eventList, asked],
    queryFn: () => api.listEvents(asked),
    refetchInterval: REFRESH_MS,
  });
  const unknown = useUnknownFilter(PARAMETERS);
  const isFiltered = Boolean(type || key || subject || from || to || cursor || unknown);
  const none = isFiltered ? (
    <EmptyState title="No event matches" icon={IconSearch} />
  ) : (
    <EmptyState title="No events yet" icon={IconBroadcast}>
      An event says that something happened, such as a booking. It can start, wake and cancel runs. Other systems send
      theirs through the API or to a webhook source.
    </EmptyState>
  );
  const send = (
    <PermittedButton permission="start" leftSection={<IconSend size={16} />} onClick={open}>
      Send an event
    </PermittedButton>
  );
  return (
    <Page>
      <PageHeading
        title="Events"
        description={`Updated live. Times are in your zone, ${viewerZone.name}.`}
        actions={send}
      />
      <Group gap="xs">
        <FilterInput
          aria-label="Type"
          placeholder="Exact type"
          flex="1 1 10rem"
          value={type}
          onChange={(text) => change({ type: text })}
        />
        <FilterInput
          aria-label="Key"
          placeholder="Exact key"
          flex="1 1 10rem"
          value={key}
          onChange={(text) => change({ key: text })}
        />
        <FilterInput
          aria-label="Subject"
          placeholder="Exact subject"
          flex="1 1 10rem"
          value={subject}
          onChange={(text) => change({ subject: text })}
        />
        <PeriodFilter period={filter} onChange={change} />
      </Group>
      <Group gap="xs" mih={36}>
        <MatchCount
          noun="event"
          queryKey={[...keys.eventCount, filter]}
          count={() => api.countEvents(filter)}
          refreshMs={REFRESH_MS}
        />
        {isFiltered && (
          <Button variant="default" onClick={() => navigate({ to: "/events", search: {} })}>
            Clear filters
          </Button>
        )}
      </Group>
      <UnknownChoice name="filter" value={unknown} choices={PARAMETERS} />
      <Panel>
        <Loaded query={query}>
          {({ data }) =>
            data.length === 0 ? none : <DataTable label="Events" columns={COLUMNS} rows={data} keyOf={({ id }) => id} />
          }
        </Loaded>
        <Pager
          noun="events"
          cursor={cursor}
          next={query.data?.next_cursor}
          onChange={(other) => change({ cursor: other })}
        />
      </Panel>
      <Modal opened={isSending} onClose={close} title="Send an event" size="lg">
        <SendEventForm like={asked} onClose={close} />
      </Modal>
    </Page>
  );
}
