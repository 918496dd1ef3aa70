import { Badge, Button, Grid, Group, Select, Stack, Table, Text } from "@mantine/core";
import { IconVersions } from "@tabler/icons-react";
import { useInfiniteQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import type { AutomationView, VersionView } from "../../../src/contract/automations.ts";
import { api } from "../api/client.ts";
import { hasStatus } from "../api/failures.ts";
import { keys } from "../api/keys.ts";
import { rememberAutomation, useAutomation } from "../automations/use-automation.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { Time } from "../time/time.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { ButtonLink } from "../ui/link.tsx";
import { notifyDone } from "../ui/notify.ts";
import { Page, Panel } from "../ui/page.tsx";
import { EmptyState, Loaded } from "../ui/states.tsx";
import { Difference } from "./difference.tsx";

const PAGE_SIZE = 20;
const DRAFT = "draft";
const NOTHING = "nothing";

export function VersionsPage({ name }: { name: string }): ReactNode {
  const query = useAutomation(name);
  const pages = useInfiniteQuery({
    // Anyone's publishing brings a new list.
    queryKey: [...keys.versions(name), "up to", query.data?.version],
    queryFn: ({ pageParam }) => api.listVersions(name, { limit: PAGE_SIZE, cursor: pageParam }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next_cursor }) => next_cursor,
  });
  const older = pages.hasNextPage && (
    <Button variant="subtle" size="xs" m="xs" loading={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
      Show older versions
    </Button>
  );
  return (
    <Page>
      <Loaded query={query}>
        {(automation) => (
          <Loaded query={pages}>
            {(data) => (
              <Versions automation={automation} versions={data.pages.flatMap((page) => page.data)} older={older} />
            )}
          </Loaded>
        )}
      </Loaded>
    </Page>
  );
}

interface VersionsProps {
  automation: AutomationView;
  /** Newest first. */
  versions: VersionView[];
  older: ReactNode;
}

function Versions({ automation, versions, older }: VersionsProps): ReactNode {
  const live = automation.version;
  const changesOf = (version: number): [string, string] => {
    const isListed = versions.some((each) => each.version === version - 1);
    return [isListed ? String(version - 1) : NOTHING, String(version)];
  };
  const [pair, setPair] = useState(automation.has_unpublished_changes ? [String(live), DRAFT] : changesOf(live ?? 1));
  const [restoring, setRestoring] = useState<VersionView>();
  if (versions.length === 0) return <NoVersions name={automation.name} />;

  const sides = [
    { value: DRAFT, label: "The draft", definition: automation.draft },
    ...versions.map(({ version, definition }) => ({ value: String(version), label: `Version ${version}`, definition })),
    { value: NOTHING, label: "Nothing", definition: undefined },
  ];
  const [from, to] = pair.map((value) => sides.find((side) => side.value === value));
  const choice = (label: string, place: number): ReactNode => (
    <Select
      label={label}
      data={sides.filter(({ definition }) => place === 0 || definition).map(({ value, label }) => ({ value, label }))}
      value={pair[place]}
      allowDeselect={false}
      onChange={(value) => value && setPair(pair.with(place, value))}
    />
  );
  const row = (each: VersionView): ReactNode => (
    <Table.Tr key={each.version} bg={each.definition === to?.definition ? "var(--belfry-page)" : undefined}>
      <Table.Th scope="row" fw={400}>
        <Group gap="xs" fw={600}>
          Version {each.version} {each.version === live && <Badge color="green">Live</Badge>}
        </Group>
        <Text size="xs" c="dimmed">
          <Time at={each.published_at} relative="none" />
        </Text>
      </Table.Th>
      <Table.Td>
        <Group gap={6} justify="flex-end">
          <Button variant="subtle" size="xs" onClick={() => setPair(changesOf(each.version))}>
            Changes
          </Button>
          <PermittedButton permission="edit" variant="default" size="xs" onClick={() => setRestoring(each)}>
            Restore
          </PermittedButton>
        </Group>
      </Table.Td>
    </Table.Tr>
  );

  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 5 }}>
        <Panel title="Published versions" description="A run finishes on the version that it began with.">
          <Table horizontalSpacing="md" verticalSpacing="sm">
            <Table.Tbody>{versions.map(row)}</Table.Tbody>
          </Table>
          {older}
        </Panel>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 7 }}>
        <Panel title="Compare" description="Any two versions, or one and the saved draft." isPadded>
          <Stack>
            <Group grow>
              {choice("From", 0)}
              {choice("To", 1)}
            </Group>
            {from && to && (
              <Difference
                before={from.definition}
                after={to.definition}
                caption={`From ${from.label.toLowerCase()} to ${to.label.toLowerCase()}`}
              />
            )}
          </Stack>
        </Panel>
      </Grid.Col>
      {restoring && <Restore automation={automation} version={restoring} onClose={() => setRestoring(undefined)} />}
    </Grid>
  );
}

function NoVersions({ name }: { name: string }): ReactNode {
  const toEditor = (
    <ButtonLink variant="default" to="/automations/$name" params={{ name }}>
      Open the editor
    </ButtonLink>
  );
  return (
    <Panel>
      <EmptyState title="Nothing is published yet" icon={IconVersions} action={toEditor}>
        Each publishing keeps a numbered version, which you can compare and restore here.
      </EmptyState>
    </Panel>
  );
}

interface RestoreProps {
  automation: AutomationView;
  version: VersionView;
  onClose(): void;
}

function Restore({ automation, version: { version, definition }, onClose }: RestoreProps): ReactNode {
  const { name, draft, etag, has_unpublished_changes } = automation;
  const navigate = useNavigate();
  const restore = async (): Promise<void> => {
    try {
      rememberAutomation(await api.saveDraft(name, definition, { ifMatch: etag }));
    } catch (error) {
      // The dialog stays open, and then shows the difference from the newer draft.
      if (hasStatus(error, 412)) rememberAutomation(await api.getAutomation(name));
      throw error;
    }
    notifyDone(`The draft is now a copy of version ${version}.`);
    await navigate({ to: "/automations/$name", params: { name } });
  };
  return (
    <ConfirmDialog
      title={`Restore version ${version} as the draft?`}
      confirmLabel="Restore as draft"
      onConfirm={restore}
      onClose={onClose}
    >
      <Text size="sm">
        {has_unpublished_changes && "The draft's unpublished changes will be lost. "}
        What is live stays as it is until you publish.
      </Text>
      <Difference before={draft} after={definition} caption="Changes to the draft" maxHeight="40vh" />
    </ConfirmDialog>
  );
}
