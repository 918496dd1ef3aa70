import { Group, Modal, Text } from "@mantine/core";
import { type Icon, IconPlus } from "@tabler/icons-react";
import { type QueryKey, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { allPages, type PageReader } from "../../../src/client/all-pages.ts";
import type { Guard } from "../../../src/client/client.ts";
import { refuseAt } from "../../../src/core/problem.ts";
import { hasStatus } from "../api/failures.ts";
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
  /** Checks the typed name, and stores the item by `write`. */
  save: (name: string, write: (name: string, guard: Guard) => Promise<unknown>) => Promise<void>;
  onClose: () => void;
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
  /** The form of an existing one has two columns. */
  isChangeWide?: boolean;
}

const REFRESH_MS = 5000;
export const ROW_BUTTON = { permission: "administer", variant: "default", size: "xs" } as const;

/** A settings section of things that admins add, change and delete by name. */
export function NamedList<Item extends { name: string; etag: string }>(props: NamedListProps<Item>): ReactNode {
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

  const save: ItemFormProps<Item>["save"] = async (typed, write) => {
    const name = typed.trim();
    if (name === "") refuseAt(["name"], "invalid_field", "Give it a name.");
    try {
      await write(name, editing.item ? { ifMatch: editing.item.etag } : { ifNoneMatch: "*" });
    } catch (error) {
      const { data } = await query.refetch();
      if (!hasStatus(error, 412)) throw error;
      refuseOverwrite(data?.find((each) => each.name === name));
    }
    await query.refetch();
  };
  const refuseOverwrite = (theirs: Item | undefined): never => {
    if (!editing.item)
      refuseAt(["name"], "name_taken", `There is a ${noun} of this name. Change that one, or choose another name.`);
    if (!theirs) throw new Error(`This ${noun} was deleted elsewhere, so nothing was saved.`);
    // The form keeps what was typed, and its next save replaces exactly this.
    setEditing((now) => (now === editing ? { ...now, item: theirs } : now));
    throw new Error(
      `This ${noun} was changed elsewhere after you opened it, so nothing was saved. Go back and open it again to see that change, or save again to replace it.`,
    );
  };

  const buttons: Column<Item> = {
    title: "Actions",
    width: action ? "19rem" : "12.5rem",
    isTitleHidden: true,
    cell: (item) => (
      <Group justify="flex-end" gap={6}>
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
        size={props.isChangeWide && editing.item ? "72rem" : "lg"}
        closeOnClickOutside={false}
      >
        <Form key={editing.item?.name} item={editing.item} save={save} onClose={close} />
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
