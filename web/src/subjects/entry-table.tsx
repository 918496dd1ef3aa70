import { Badge, Button, Code, Group, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";
import type { EntryView } from "../../../src/contract/subjects.ts";
import { EventLink } from "../events/event-link.tsx";
import { RunLink } from "../runs/run-link.tsx";
import { Time } from "../time/time.tsx";
import { type Column, DataTable, Remark } from "../ui/data-table.tsx";
import { Facts } from "../ui/facts.tsx";
import { ValueView } from "../ui/value-view.tsx";

const KINDS: Record<EntryView["kind"], { label: string; color: string }> = {
  event: { label: "Event", color: "blue" },
  start: { label: "Run", color: "gray" },
  message: { label: "Message", color: "green" },
  request: { label: "Request", color: "violet" },
  end: { label: "Run", color: "gray" },
  tick: { label: "Schedule", color: "gray" },
};

const COLUMNS: Column<EntryView>[] = [
  { title: "When", width: "13.5rem", cell: ({ at }) => <Time at={at} relative="below" /> },
  { title: "Kind", width: "7.5rem", cell: (entry) => <Kind {...entry} /> },
  { title: "What", cell: (entry) => <What {...entry} /> },
  { title: "From", width: "20%", cell: (entry) => <Origin {...entry} /> },
];

export function EntryTable({ label, entries }: { label: string; entries: EntryView[] }): ReactNode {
  return <DataTable label={label} columns={COLUMNS} rows={entries} keyOf={({ id }) => id} />;
}

function Kind({ kind, status }: EntryView): ReactNode {
  const { label, color } = KINDS[kind];
  return (
    <>
      <Badge color={status === "failed" ? "red" : status === "skipped" ? "gray" : color} px={7} fz={12} h={22}>
        {label}
      </Badge>
      {status === "skipped" && <Remark>Skipped</Remark>}
      {status === "sending" && <Remark>Being sent</Remark>}
      {status === "failed" && kind !== "end" && <Remark>Failed</Remark>}
    </>
  );
}

function What({ summary, note, fields, content }: EntryView): ReactNode {
  const [isOpen, { toggle }] = useDisclosure();
  const values = Object.entries(content).filter(([, value]) => value !== null);
  return (
    <Stack gap={4}>
      <Group gap="xs" justify="space-between" wrap="nowrap" align="flex-start">
        <div style={{ overflowWrap: "anywhere" }}>
          {summary}
          {note !== null && (
            <Text size="xs" c="dimmed">
              {note}
            </Text>
          )}
        </div>
        {values.length > 0 && (
          <Button variant="subtle" size="compact-xs" flex="none" aria-expanded={isOpen} onClick={toggle}>
            Content
          </Button>
        )}
      </Group>
      {isOpen && (
        <Facts
          facts={Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, [value].flat().join(", ")]))}
        />
      )}
      {isOpen && values.map(([name, value]) => <Content key={name} name={name} value={value} />)}
    </Stack>
  );
}

function Content({ name, value }: { name: string; value: unknown }): ReactNode {
  if (typeof value !== "string") return <ValueView label={name} value={value} />;
  return (
    <Code block style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
      {value}
    </Code>
  );
}

function Origin({ automation, run_id, event_id, fields }: EntryView): ReactNode {
  if (event_id !== null) return <EventLink id={event_id}>{String(fields.key ?? "No key")}</EventLink>;
  return (
    <>
      {automation}
      <Remark>{run_id === null ? String(fields.key) : <RunLink id={run_id} />}</Remark>
    </>
  );
}
