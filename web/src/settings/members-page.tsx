import { NativeSelect, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { allPages } from "../../../src/client/all-pages.ts";
import type { MemberView } from "../../../src/contract/access.ts";
import { MEMBER_ROLES, type MemberRole } from "../../../src/contract/roles.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { useMembership } from "../session/session.ts";
import { Time } from "../time/time.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { type Column, DataTable, Remark } from "../ui/data-table.tsx";
import { notifyDone } from "../ui/notify.ts";
import { PageHeading, Panel } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { AdminsOnly } from "./admins-only.tsx";
import { Groups, refreshMembers } from "./groups.tsx";
import { Invitations, InviteButton } from "./invitations.tsx";
import { RemoveButton } from "./remove-button.tsx";
import { RoleChoice, roleLabel } from "./role-choice.tsx";

const ROLE_CHOICES = MEMBER_ROLES.map((value) => ({ value, label: roleLabel(value) }));

const COLUMNS: Column<MemberView>[] = [
  { title: "Member", cell: (member) => <Person {...member} /> },
  { title: "Role", width: "9rem", cell: (member) => <RoleSelect {...member} /> },
  {
    title: "Joined",
    needsTitle: true,
    width: "14rem",
    cell: ({ joined_at }) => <Time at={joined_at} relative="below" />,
  },
  {
    title: "Actions",
    width: "7.5rem",
    isTitleHidden: true,
    cell: ({ id, email, role, group }) => (
      <RemoveButton verb="Remove" what={email} onConfirm={() => api.removeMember(id).then(refreshMembers)}>
        They lose access to this workspace at once{role === "admin" && ", and their open invitations end"}. Keys that
        they created keep working until revoked.
        {group !== null && ` Take them out of the group ${group} too, or they are back at their next sign-in.`}
      </RemoveButton>
    ),
  },
];

export function MembersPage(): ReactNode {
  return (
    <>
      <PageHeading title="Members" description="Who can sign in to this workspace." actions={<InviteButton />} />
      <AdminsOnly>
        <MemberList />
        <Groups />
        <Invitations />
      </AdminsOnly>
    </>
  );
}

function MemberList(): ReactNode {
  const query = useQuery({ queryKey: keys.members, queryFn: () => allPages((page) => api.listMembers(page)) });
  return (
    <Panel>
      <Loaded query={query}>
        {(rows) => <DataTable label="Members" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />}
      </Loaded>
    </Panel>
  );
}

function Person({ id, name, email }: MemberView): ReactNode {
  const isSelf = useMembership().person.id === id;
  return (
    <>
      <b>{name}</b>
      {isSelf && " (you)"}
      <Remark>{email}</Remark>
    </>
  );
}

/** One key press changes a select, so a choice only opens the question. */
function RoleSelect({ id, email, role, group }: MemberView): ReactNode {
  const isSelf = useMembership().person.id === id;
  const [wanted, setWanted] = useState<string>();
  async function change(): Promise<void> {
    const member = await api.changeRole(id, { role: wanted as MemberRole });
    notifyDone(`${email} now has the ${member.role} role.`);
    await refreshMembers();
  }
  return (
    <>
      <NativeSelect
        aria-label={`Role of ${email}`}
        size="xs"
        data={ROLE_CHOICES}
        value={role}
        onChange={(event) => setWanted(event.currentTarget.value)}
      />
      {group !== null && <Remark>From {group}</Remark>}
      {wanted !== undefined && (
        <ConfirmDialog
          title={isSelf ? "Change your own role?" : `Change the role of ${email}?`}
          confirmLabel="Change role"
          onConfirm={change}
          onClose={() => setWanted(undefined)}
        >
          <Text size="sm">
            The present role is {role}.
            {group !== null &&
              ` It comes from the group ${group}. One that you give here stays when they leave that group.`}
          </Text>
          <RoleChoice roles={MEMBER_ROLES} value={wanted} error={undefined} onChange={setWanted} />
          {role === "admin" && wanted !== "admin" && (
            <Text size="sm" fw={600}>
              {isSelf
                ? "Your open invitations end, and only another admin can give you this role back."
                : "Their open invitations end, so those links stop working."}
            </Text>
          )}
        </ConfirmDialog>
      )}
    </>
  );
}
