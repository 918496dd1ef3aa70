import { Breadcrumbs, Group, Modal, Stack, Title } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconRefresh, IconSend } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate, useParams } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { EventView } from "../../../src/contract/events.ts";
import { sourceInWords } from "../../../src/contract/words.ts";
import { api } from "../api/client.ts";
import { hasStatus } from "../api/failures.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { RunLink } from "../runs/run-link.tsx";
import { PermittedButton } from "../session/permitted-button.tsx";
import { NotFound } from "../shell/failure-pages.tsx";
import { SubjectLink } from "../subjects/subject-link.tsx";
import { Time } from "../time/time.tsx";
import { CopyableId } from "../ui/copyable-id.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { Facts } from "../ui/facts.tsx";
import { TextLink } from "../ui/link.tsx";
import { notifyDone, notifyFailure } from "../ui/notify.ts";
import { MainAndSide, Page, Panel, usePageTitle } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { ValueView } from "../ui/value-view.tsx";
import { EffectsPanel } from "./effects-panel.tsx";
import { SendEventForm } from "./send-event-form.tsx";

/** A run that reaches its wait later still adds an effect. */
const REFRESH_MS = 3000;

export function EventPage(): ReactNode {
  const { id } = useParams({ from: "/shell/events/$id" });
  const query = useQuery({ queryKey: keys.event(id), queryFn: () => api.getEvent(id), refetchInterval: REFRESH_MS });
  if (hasStatus(query.error, 404)) {
    return (
      <NotFound title="There is no such event">
        It may belong to another workspace, or have come so long ago that it is no longer kept.
      </NotFound>
    );
  }
  return <Loaded query={query}>{(event) => <EventDetails event={event} />}</Loaded>;
}

function EventDetails({ event }: { event: EventView }): ReactNode {
  const { type, data } = event;
  usePageTitle(`${type} · Events`);
  return (
    <Page>
      <Group justify="space-between" align="flex-end">
        <Stack gap={8} miw={0}>
          <Breadcrumbs separatorMargin={6}>
            <TextLink to="/events" activeOptions={{ exact: true }}>
              Events
            </TextLink>
            <TextLink to="/events" search={{ type }} activeOptions={{ exact: true }} truncate pb={2}>
              {type}
            </TextLink>
          </Breadcrumbs>
          <Title order={1} style={{ overflowWrap: "anywhere" }}>
            {type}
          </Title>
        </Stack>
        <EventActions event={event} />
      </Group>
      <MainAndSide>
        <Stack>
          <EffectsPanel event={event} refreshMs={REFRESH_MS} />
          <Panel title="Data" isPadded>
            <ValueView label="Data" value={data} />
          </Panel>
        </Stack>
        <Panel title="Details" isPadded>
          <Facts facts={factsOf(event)} />
        </Panel>
      </MainAndSide>
    </Page>
  );
}

function EventActions({ event }: { event: EventView }): ReactNode {
  const { id, source } = event;
  const navigate = useNavigate();
  const [isSending, { open, close }] = useDisclosure();
  const replay = useMutation({
    mutationFn: () => api.replayEvent(id),
    onSuccess: ({ effects }) => {
      notifyDone(effects.map(({ automation, message }) => `In ${automation}, it ${message}.`).join(" "));
      return queryClient.invalidateQueries({ queryKey: keys.events });
    },
    onError: (error) => notifyFailure("The event was not replayed", error),
  });
  return (
    <Group gap="xs">
      <PermittedButton
        permission="start"
        variant="default"
        disabledReason={source.type === "belfry" ? "Only Belfry emits this type." : undefined}
        leftSection={<IconSend size={16} />}
        onClick={open}
      >
        Send one like it
      </PermittedButton>
      <PermittedButton
        permission="operate"
        variant="default"
        leftSection={<IconRefresh size={16} />}
        loading={replay.isPending}
        onClick={() => replay.mutate()}
      >
        Replay
      </PermittedButton>
      <DeleteButton noun="event" remove={() => api.deleteEvent(id)} onDone={() => navigate({ to: "/events" })}>
        It is removed for good. The runs that it started or woke keep their copies, and a repeat of its id still does
        nothing.
      </DeleteButton>
      <Modal opened={isSending} onClose={close} title="Send an event" size="lg">
        <SendEventForm like={event} onClose={close} />
      </Modal>
    </Group>
  );
}

function factsOf(event: EventView): Record<string, ReactNode> {
  const { id, key, accepted_at, occurred_at, source } = event;
  return {
    Key:
      key === null ? (
        "None"
      ) : (
        <>
          {key}
          <Group gap="sm">
            <TextLink to="/events" search={{ key }} activeOptions={{ exact: true }}>
              Its events
            </TextLink>
            <TextLink to="/runs" search={{ key }}>
              Its runs
            </TextLink>
          </Group>
        </>
      ),
    Subject: event.subject !== null && <SubjectLink subject={event.subject} />,
    ...(occurred_at !== null && { Occurred: <Time at={occurred_at} relative="below" /> }),
    Accepted: <Time at={accepted_at} relative="below" />,
    Origin:
      (source.type === "run" || source.type === "link") && source.name !== null ? (
        <>
          {source.type === "run" ? "Emitted by" : `Made by a link from the step ${source.step} of`}{" "}
          <RunLink id={source.name} />
        </>
      ) : (
        sourceInWords(event)
      ),
    Id: <CopyableId id={id} />,
  };
}
