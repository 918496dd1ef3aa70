import { Code, Modal, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconKey, IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { allPages } from "../../../src/client/all-pages.ts";
import type { KeyView } from "../../../src/contract/access.ts";
import { ROLES, type Role } from "../../../src/contract/roles.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { writeMoment } from "../forms/delay/moment.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { Time } from "../time/time.tsx";
import { useNow } from "../time/use-now.ts";
import { viewerZone } from "../time/viewer-zone.ts";
import { type Column, DataTable, Remark } from "../ui/data-table.tsx";
import { FormFrame } from "../ui/form-frame.tsx";
import { PageHeading, Panel } from "../ui/page.tsx";
import { EmptyState, Loaded } from "../ui/states.tsx";
import { useForm } from "../ui/use-form.ts";
import { useIsMounted } from "../ui/use-is-mounted.ts";
import { AdminsOnly } from "./admins-only.tsx";
import { RemoveButton } from "./remove-button.tsx";
import { RoleChoice, roleLabel } from "./role-choice.tsx";
import { notifyShownOnce, ShownOnce } from "./shown-once.tsx";

const refresh = (): Promise<void> => queryClient.invalidateQueries({ queryKey: keys.apiKeys });

const COLUMNS: Column<KeyView>[] = [
  {
    title: "Key",
    cell: ({ name, hint }) => (
      <>
        <b>{name}</b>
        <Remark>Ends in {hint}</Remark>
      </>
    ),
  },
  { title: "Role", width: "6rem", cell: ({ role }) => roleLabel(role) },
  {
    title: "Created",
    needsTitle: true,
    cell: (key) => <Time at={key.created_at} relative="below" note={`by ${key.created_by}`} />,
  },
  {
    title: "Last used",
    needsTitle: true,
    cell: ({ last_used_at }) => (last_used_at ? <Time at={last_used_at} relative="below" /> : "Never"),
  },
  { title: "Expires", needsTitle: true, cell: ({ expires_at }) => (expires_at ? <End at={expires_at} /> : "Never") },
  {
    title: "Actions",
    width: "7rem",
    isTitleHidden: true,
    cell: ({ id, name, role }) => (
      <RemoveButton verb="Revoke" what={`the key ${name}`} onConfirm={() => api.revokeKey(id).then(refresh)}>
        Whatever uses this key is refused from now on{role === "admin" && ", and its open invitations end"}. This cannot
        be undone.
      </RemoveButton>
    ),
  },
];

export function KeysPage(): ReactNode {
  const [isCreating, { open, close }] = useDisclosure();
  const create = (
    <PermittedButton permission="administer" leftSection={<IconPlus size={16} />} onClick={open}>
      New key
    </PermittedButton>
  );
  return (
    <>
      <PageHeading title="API keys" description="For scripts, other systems and the command line." actions={create} />
      <AdminsOnly>
        <KeyList />
      </AdminsOnly>
      <Modal opened={isCreating} onClose={close} title="New key" size="lg" closeOnClickOutside={false}>
        <NewKeyForm onClose={close} />
      </Modal>
    </>
  );
}

function KeyList(): ReactNode {
  const query = useQuery({ queryKey: keys.apiKeys, queryFn: () => allPages((page) => api.listKeys(page)) });
  return (
    <Panel>
      <Loaded query={query}>
        {(rows) =>
          rows.length === 0 ? (
            <EmptyState title="No keys yet" icon={IconKey}>
              Give each system a key of its own, with the least role that it needs.
            </EmptyState>
          ) : (
            <DataTable label="API keys" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />
          )
        }
      </Loaded>
    </Panel>
  );
}

function End({ at }: { at: string }): ReactNode {
  const hasPassed = useNow((now) => Date.parse(at) <= now);
  return <Time at={at} relative="below" note={hasPassed ? "expired" : undefined} />;
}

function NewKeyForm({ onClose }: { onClose: () => void }): ReactNode {
  const [created, setCreated] = useState<string>();
  const isShown = useIsMounted();
  const form = useForm({ name: "", role: "viewer", expires_at: "" }, async ({ name, role, expires_at: day }) => {
    const expires_at = day ? writeMoment({ local: `${day}T00:00`, zone: viewerZone }) : undefined;
    const { key } = await api.createKey({ name, role: role as Role, expires_at });
    if (isShown()) setCreated(key);
    else notifyShownOnce(`The key ${name} was created`, key);
    await refresh();
  });
  if (created !== undefined) {
    return (
      <ShownOnce label="Your new key" value={created} onDone={onClose}>
        Send it as <Code>Authorization: Bearer KEY</Code>, or set <Code>BELFRY_API_KEY</Code> for the command line.
      </ShownOnce>
    );
  }
  return (
    <FormFrame form={form} submitLabel="Create key" onCancel={onClose}>
      <TextInput
        label="Name"
        description="What will use it. The audit log shows this."
        data-autofocus
        {...form.field("name")}
      />
      <RoleChoice roles={ROLES} {...form.field("role")} />
      <TextInput
        label="End date"
        description="The key stops working as this day begins. Leave it empty for no end."
        type="date"
        {...form.field("expires_at")}
      />
    </FormFrame>
  );
}
