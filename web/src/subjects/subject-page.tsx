import { Button, Group, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconDownload, IconEraser, IconSearch, IconUserSearch } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import type { ErasureView, SubjectView } from "../../../src/contract/subjects.ts";
import { wholeSubject } from "../../../src/contract/timeline.ts";
import { stringifyJson } from "../../../src/core/json-text.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { viewerZone } from "../time/viewer-zone.ts";
import { download } from "../ui/download.ts";
import { FilterInput } from "../ui/filter-input.tsx";
import { ButtonLink, TextLink } from "../ui/link.tsx";
import { notifyFailure } from "../ui/notify.ts";
import { Page, PageHeading, Panel, PanelFoot } from "../ui/page.tsx";
import { EmptyState, Loaded } from "../ui/states.tsx";
import { TypeToConfirm } from "../ui/type-to-confirm.tsx";
import { EntryTable } from "./entry-table.tsx";
import { ErasureNotice } from "./erasure-notice.tsx";

/** Each refresh previews all of its active runs. */
const REFRESH_MS = 15_000;
const PAGES_SHOWN = 3;

const route = getRouteApi("/shell/subjects");

export function SubjectPage(): ReactNode {
  const { subject } = route.useSearch();
  const navigate = route.useNavigate();
  return (
    <Page>
      <PageHeading
        title="Subjects"
        description={`All that is about one person or customer. Times are in your zone, ${viewerZone.name}.`}
      />
      <FilterInput
        aria-label="Subject"
        placeholder="Exact subject"
        maw="28rem"
        value={subject}
        onChange={(text) => void navigate({ to: "/subjects", search: { subject: text }, replace: true })}
      />
      {subject ? (
        <Subject key={subject} subject={subject} />
      ) : (
        <Panel>
          <EmptyState title="Look up a subject" icon={IconUserSearch}>
            A subject, such as a customer's id, says whom events and runs are about. Here you see what it was sent and
            what is planned, and can export or erase all of that.
          </EmptyState>
        </Panel>
      )}
    </Page>
  );
}

function Subject({ subject }: { subject: string }): ReactNode {
  const read = (pages?: number): Promise<SubjectView> => wholeSubject((page) => api.getSubject(subject, page), pages);
  const query = useQuery({
    queryKey: keys.subject(subject),
    queryFn: () => read(PAGES_SHOWN),
    refetchInterval: REFRESH_MS,
  });
  const [isErasing, { open, close }] = useDisclosure();
  const [erasure, setErasure] = useState<ErasureView>();
  const exporting = useMutation({
    mutationFn: async () =>
      download(new Blob([stringifyJson(await read(), 2)], { type: "application/json" }), "subject.json"),
    onError: (error) => notifyFailure("The subject was not exported", error),
  });
  const afterErasure = async (done: ErasureView): Promise<void> => {
    setErasure(done);
    close();
    // Other pages would show their copies until they had been refreshed.
    queryClient.removeQueries({ type: "inactive" });
    await query.refetch();
  };
  return (
    <>
      <Group gap="xs">
        <ButtonLink variant="default" to="/runs" search={{ subject }}>
          Its runs
        </ButtonLink>
        <ButtonLink variant="default" to="/events" search={{ subject }}>
          Its events
        </ButtonLink>
        <Button
          variant="default"
          leftSection={<IconDownload size={16} />}
          loading={exporting.isPending}
          onClick={() => exporting.mutate()}
        >
          Export as JSON
        </Button>
        <PermittedButton
          permission="administer"
          variant="default"
          leftSection={<IconEraser size={16} />}
          onClick={open}
        >
          Erase
        </PermittedButton>
      </Group>
      {erasure && <ErasureNotice erasure={erasure} />}
      <Loaded query={query}>{(view) => <Timeline view={view} />}</Loaded>
      {isErasing && (
        <TypeToConfirm
          title="Erase this subject?"
          confirmLabel="Erase it"
          name={subject}
          onConfirm={() => api.eraseSubject(subject)}
          onDone={afterErasure}
          onClose={close}
        >
          <Text size="sm">
            Its active runs are cancelled. Its runs, events and schedules are removed for good, and so are the kept
            posts that are its own or have no known subject. The totals stay.
          </Text>
        </TypeToConfirm>
      )}
    </>
  );
}

function Timeline({ view: { timeline, schedules, next_cursor } }: { view: SubjectView }): ReactNode {
  const [past, planned] = [false, true].map((isPlanned) =>
    timeline.filter(({ status }) => (status === "planned") === isPlanned),
  ) as [typeof timeline, typeof timeline];
  const idle = schedules.filter(({ next_occurrence }) => next_occurrence === null);
  if (timeline.length + schedules.length === 0) {
    return (
      <Panel>
        <EmptyState title="Nothing is stored under this subject" icon={IconSearch}>
          A subject has to match exactly, in capitals too.
        </EmptyState>
      </Panel>
    );
  }
  return (
    <>
      <Panel title="So far">
        {past.length > 0 ? <EntryTable label="So far" entries={past} /> : <Nothing />}
        {next_cursor !== null && (
          <PanelFoot>
            <Text size="sm">Its older runs and events are left out here. The export has all.</Text>
          </PanelFoot>
        )}
      </Panel>
      <Panel title="Planned" description="If no event comes, and each action succeeds.">
        {planned.length > 0 ? <EntryTable label="Planned" entries={planned} /> : <Nothing />}
        {idle.map(({ automation: name, key }) => (
          <PanelFoot key={`${name} ${key}`}>
            <Text size="sm">
              <TextLink underline="always" to="/automations/$name/schedules" params={{ name }} search={{ search: key }}>
                Its schedule of {name}
              </TextLink>{" "}
              starts nothing at present.
            </Text>
          </PanelFoot>
        ))}
      </Panel>
    </>
  );
}

function Nothing(): ReactNode {
  return (
    <Text size="sm" c="dimmed" p="md">
      Nothing.
    </Text>
  );
}
