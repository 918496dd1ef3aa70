import { Badge, Button, Group, Table, Text } from "@mantine/core";
import { type InfiniteData, type UseInfiniteQueryResult, useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { AutomationView } from "../../../../src/contract/automations.ts";
import type { PageView } from "../../../../src/contract/page.ts";
import { byWhom } from "../../../../src/contract/words.ts";
import { keys } from "../../api/keys.ts";
import { PermittedButton } from "../../session/permitted-button.tsx";
import { Time } from "../../time/time.tsx";
import { Loaded } from "../../ui/states.tsx";
import { type Entry, type Kind, listEntries } from "./entries.ts";

const PAGE_SIZES: Record<Kind, number> = { version: 20, revision: 10 };

export interface Entries {
  kind: Kind;
  /** The live version's number, or the draft's. */
  current: number | null;
  /** Those that are loaded, newest first. */
  all: Entry[];
  pages: UseInfiniteQueryResult<InfiniteData<PageView<Entry>>>;
}

export function useEntries({ name, version, draft_revision }: AutomationView, kind: Kind): Entries {
  const current = kind === "version" ? version : draft_revision;
  const pages = useInfiniteQuery({
    // Anyone's publishing or saving brings a new list.
    queryKey: [...keys.versions(name), kind, "up to", current],
    queryFn: ({ pageParam }) => listEntries(name, kind, { limit: PAGE_SIZES[kind], cursor: pageParam }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next_cursor }) => next_cursor,
  });
  return { kind, current, pages, all: pages.data?.pages.flatMap(({ data }) => data) ?? [] };
}

interface EntryListProps {
  entries: Entries;
  /** The label of the one whose changes are shown. */
  shown: string;
  onShow(entry: Entry): void;
  onRestore(entry: Entry): void;
}

export function EntryList({ entries: { kind, current, all, pages }, shown, ...on }: EntryListProps): ReactNode {
  const isVersion = kind === "version";
  const row = (entry: Entry): ReactNode => (
    <Table.Tr key={entry.number} bg={entry.label === shown ? "var(--belfry-page)" : undefined}>
      <Table.Th scope="row" fw={400}>
        <Group gap="xs" fw={600}>
          {isVersion ? "Version" : "Revision"} {entry.number}{" "}
          {entry.number === current && (isVersion ? <Badge color="green">Live</Badge> : <Badge>Draft</Badge>)}
          {entry.isSetAside && <Badge color="gray">Set aside</Badge>}
        </Group>
        <Text size="xs" c="dimmed" style={{ overflowWrap: "anywhere" }}>
          <Time at={entry.at} relative="none" />
          {byWhom(entry.by)}
        </Text>
      </Table.Th>
      <Table.Td>
        <Group gap={6} justify="flex-end" wrap="nowrap">
          <Button variant="subtle" size="xs" onClick={() => on.onShow(entry)}>
            Changes
          </Button>
          <PermittedButton permission="edit" variant="default" size="xs" onClick={() => on.onRestore(entry)}>
            Restore
          </PermittedButton>
        </Group>
      </Table.Td>
    </Table.Tr>
  );
  return (
    <Loaded query={pages}>
      {() => (
        <>
          <Table horizontalSpacing="md" verticalSpacing="sm">
            <Table.Tbody>{all.map(row)}</Table.Tbody>
          </Table>
          {pages.hasNextPage && (
            <Button
              variant="subtle"
              size="xs"
              m="xs"
              loading={pages.isFetchingNextPage}
              onClick={() => pages.fetchNextPage()}
            >
              Show older {kind}s
            </Button>
          )}
        </>
      )}
    </Loaded>
  );
}
