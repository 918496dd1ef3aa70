import { Modal, Text, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconUserPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { allPages } from "../../../src/client/all-pages.ts";
import type { CreatedInvitationView, InvitationView } from "../../../src/contract/access.ts";
import { MEMBER_ROLES, type MemberRole } from "../../../src/contract/roles.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { Time } from "../time/time.tsx";
import { type Column, DataTable, Remark } from "../ui/data-table.tsx";
import { FormFrame } from "../ui/form-frame.tsx";
import { Panel } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { useForm } from "../ui/use-form.ts";
import { useIsMounted } from "../ui/use-is-mounted.ts";
import { RemoveButton } from "./remove-button.tsx";
import { RoleChoice, roleLabel } from "./role-choice.tsx";
import { notifyShownOnce, ShownOnce } from "./shown-once.tsx";

const refresh = (): Promise<void> => queryClient.invalidateQueries({ queryKey: keys.invitations });

const COLUMNS: Column<InvitationView>[] = [
  {
    title: "Email",
    cell: ({ email, invited_by }) => (
      <>
        <b>{email}</b>
        <Remark>Invited by {invited_by}</Remark>
      </>
    ),
  },
  { title: "Role", width: "9rem", cell: ({ role }) => roleLabel(role) },
  {
    title: "Expires",
    needsTitle: true,
    width: "14rem",
    cell: ({ expires_at }) => <Time at={expires_at} relative="below" />,
  },
  {
    title: "Actions",
    width: "7.5rem",
    isTitleHidden: true,
    cell: ({ id, email }) => (
      <RemoveButton
        verb="Revoke"
        what={`the invitation of ${email}`}
        onConfirm={() => api.revokeInvitation(id).then(refresh)}
      >
        Its link stops working. You can invite them again later.
      </RemoveButton>
    ),
  },
];

export function Invitations(): ReactNode {
  const query = useQuery({
    queryKey: keys.invitations,
    queryFn: () => allPages((page) => api.listInvitations(page)),
  });
  return (
    <Panel title="Open invitations">
      <Loaded query={query}>
        {(rows) =>
          rows.length === 0 ? (
            <Text size="sm" c="dimmed" p="md">
              None. An invitation is listed here until it is accepted, is revoked or expires.
            </Text>
          ) : (
            <DataTable label="Open invitations" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />
          )
        }
      </Loaded>
    </Panel>
  );
}

export function InviteButton(): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      <PermittedButton permission="administer" leftSection={<IconUserPlus size={16} />} onClick={open}>
        Invite someone
      </PermittedButton>
      <Modal opened={isOpen} onClose={close} title="Invite someone" size="lg" closeOnClickOutside={false}>
        <InviteForm onClose={close} />
      </Modal>
    </>
  );
}

function InviteForm({ onClose }: { onClose: () => void }): ReactNode {
  const [created, setCreated] = useState<CreatedInvitationView>();
  const isShown = useIsMounted();
  const form = useForm({ email: "", role: "viewer" }, async ({ email, role }) => {
    const invitation = await api.invite({ email, role: role as MemberRole });
    if (isShown()) setCreated(invitation);
    else notifyShownOnce(`The link for ${invitation.email} was created`, invitation.url);
    await refresh();
  });
  if (created !== undefined) {
    return (
      <ShownOnce label="Invitation link" value={created.url} onDone={onClose}>
        No mail is sent: pass this link on to {created.email} yourself. It works once, until{" "}
        <Time at={created.expires_at} relative="none" />.
      </ShownOnce>
    );
  }
  return (
    <FormFrame form={form} submitLabel="Create link" onCancel={onClose}>
      <TextInput label="Email" type="email" autoComplete="off" data-autofocus {...form.field("email")} />
      <RoleChoice roles={MEMBER_ROLES} {...form.field("role")} />
    </FormFrame>
  );
}
