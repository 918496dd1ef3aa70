import { Group, Modal, Text } from "@mantine/core";
import { type Icon, IconPlus } from "@tabler/icons-react";
import { type QueryKey, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { allPages, type PageReader } from "../../../src/client/all-pages.ts";
import { refuseAt } from "../../../src/core/problem.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { usePermission } from "../session/session.ts";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { PageHeading, Panel } from "../ui/page.tsx";
import { EmptyState, Loaded } from "../ui/states.tsx";
import { AdminsOnly } from "./admins-only.tsx";

export interface ItemFormProps<Item> {
  /** Undefined for a new one. */
  item: Item | undefined;
  /** Checks the typed name, stores the item by `write`, and closes the form. */
  save: (name: string, write: (name: string) => Promise<unknown>) => Promise<void>;
  onCancel: () => void;
}

interface NamedListProps<Item> {
  /** As in "secret". */
  noun: string;
  title: string;
  description: string;
  icon: Icon;
  whenEmpty: ReactNode;
  whenDeleted: string;
  queryKey: QueryKey;
  list: PageReader<Item>;
  remove: (name: string) => Promise<unknown>;
  columns: Column<Item>[];
  Form: (props: ItemFormProps<Item>) => ReactNode;
  /** One more button for a row. */
  action?: (item: Item) => ReactNode;
  /** Other roles may not even read it. */
  isForAdmins?: boolean;
}

const REFRESH_MS = 5000;
export const ROW_BUTTON = { permission: "administer", variant: "default", size: "xs" } as const;

/** A settings section of things that admins add, change and delete by name. */
export function NamedList<Item extends { name: string }>(props: NamedListProps<Item>): ReactNode {
  const { noun, title, description, icon, queryKey, list, remove, columns, Form, action, isForAdmins } = props;
  const { allowed } = usePermission("administer");
  const [editing, setEditing] = useState<{ item?: Item; isOpen: boolean }>({ isOpen: false });
  const [deleting, setDeleting] = useState<string>();
  const query = useQuery({
    queryKey,
    queryFn: async () => (await allPages(list)).sort((a, b) => a.name.localeCompare(b.name, "en")),
    enabled: allowed || !isForAdmins,
    refetchInterval: REFRESH_MS,
  });
  const close = (): void => setEditing({ ...editing, isOpen: false });

  async function save(typed: string, write: (name: string) => Promise<unknown>): Promise<void> {
    const name = typed.trim();
    if (name === "") refuseAt(["name"], "invalid_field", "Give it a name.");
    // The server would replace the other one without a word.
    if (!editing.item && (await allPages(list)).some((other) => other.name === name)) {
      refuseAt(["name"], "name_taken", `There is a ${noun} of this name. Change that one, or choose another name.`);
    }
    await write(name);
    await query.refetch();
    close();
  }

  const buttons: Column<Item> = {
    title: "Actions",
    width: action ? "19rem" : "12.5rem",
    isTitleHidden: true,
    cell: (item) => (
      <Group justify="flex-end" gap={6} wrap="nowrap">
        {action?.(item)}
        <PermittedButton
          {...ROW_BUTTON}
          aria-label={`Change ${item.name}`}
          onClick={() => setEditing({ item, isOpen: true })}
        >
          Change
        </PermittedButton>
        <PermittedButton {...ROW_BUTTON} aria-label={`Delete ${item.name}`} onClick={() => setDeleting(item.name)}>
          Delete
        </PermittedButton>
      </Group>
    ),
  };
  const add = (
    <PermittedButton
      permission="administer"
      leftSection={<IconPlus size={16} />}
      onClick={() => setEditing({ isOpen: true })}
    >
      New {noun}
    </PermittedButton>
  );
  const panel = (
    <Panel>
      <Loaded query={query}>
        {(rows) =>
          rows.length === 0 ? (
            <EmptyState title={`No ${noun}s yet`} icon={icon}>
              {props.whenEmpty}
            </EmptyState>
          ) : (
            <DataTable label={title} columns={[...columns, buttons]} rows={rows} keyOf={({ name }) => name} />
          )
        }
      </Loaded>
    </Panel>
  );
  return (
    <>
      <PageHeading title={title} description={description} actions={add} />
      {isForAdmins ? <AdminsOnly>{panel}</AdminsOnly> : panel}
      <Modal
        opened={editing.isOpen}
        onClose={close}
        title={editing.item ? `Change the ${noun} ${editing.item.name}` : `New ${noun}`}
        size="lg"
        closeOnClickOutside={false}
      >
        <Form key={editing.item?.name} item={editing.item} save={save} onCancel={close} />
      </Modal>
      {deleting !== undefined && (
        <ConfirmDialog
          title={`Delete the ${noun} ${deleting}?`}
          confirmLabel="Delete"
          onConfirm={() => remove(deleting).then(() => query.refetch())}
          onClose={() => setDeleting(undefined)}
        >
          <Text size="sm">{props.whenDeleted}</Text>
        </ConfirmDialog>
      )}
    </>
  );
}
