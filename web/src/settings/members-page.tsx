import { NativeSelect } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { allPages } from "../../../src/client/all-pages.ts";
import type { MemberView } from "../../../src/contract/access.ts";
import { MEMBER_ROLES, type MemberRole } from "../../../src/contract/roles.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { useMembership } from "../session/session.ts";
import { Time } from "../time/time.tsx";
import { type Column, DataTable, Remark } from "../ui/data-table.tsx";
import { notifyDone, notifyFailure } from "../ui/notify.ts";
import { PageHeading, Panel } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { AdminsOnly } from "./admins-only.tsx";
import { Invitations, InviteButton } from "./invitations.tsx";
import { RemoveButton } from "./remove-button.tsx";
import { roleLabel } from "./role-choice.tsx";

const ROLE_CHOICES = MEMBER_ROLES.map((value) => ({ value, label: roleLabel(value) }));

/** The session comes first, because admins can change their own membership too. */
async function refresh(): Promise<void> {
  await queryClient.invalidateQueries({ queryKey: keys.session });
  await queryClient.invalidateQueries({ queryKey: keys.members });
}

const COLUMNS: Column<MemberView>[] = [
  { title: "Member", cell: (member) => <Person {...member} /> },
  { title: "Role", width: "9rem", cell: (member) => <RoleSelect {...member} /> },
  { title: "Joined", width: "14rem", cell: ({ joined_at }) => <Time at={joined_at} relative="below" /> },
  {
    title: "Actions",
    width: "7.5rem",
    isTitleHidden: true,
    cell: ({ id, email }) => (
      <RemoveButton verb="Remove" what={email} onConfirm={() => api.access.removeMember(id).then(refresh)}>
        They lose access to this workspace at once. Keys that they created keep working until revoked.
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
        <Invitations />
      </AdminsOnly>
    </>
  );
}

function MemberList(): ReactNode {
  const query = useQuery({ queryKey: keys.members, queryFn: () => allPages((page) => api.access.listMembers(page)) });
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

function RoleSelect({ id, email, role }: MemberView): ReactNode {
  const change = useMutation({
    mutationFn: (wanted: MemberRole) => api.access.changeRole(id, wanted),
    onSuccess: (member) => {
      notifyDone(`${email} now has the ${member.role} role.`);
      return refresh();
    },
    onError: (error) => notifyFailure("The role was not changed", error),
    // The arrow keys change a select step by step, and the last step must arrive last.
    scope: { id },
  });
  return (
    <NativeSelect
      aria-label={`Role of ${email}`}
      size="xs"
      data={ROLE_CHOICES}
      value={change.isPending ? change.variables : role}
      onChange={(event) => change.mutate(event.currentTarget.value as MemberRole)}
    />
  );
}
