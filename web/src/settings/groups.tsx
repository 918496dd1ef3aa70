import { Button, Group, Modal, Text, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { allPages } from "../../../src/client/all-pages.ts";
import { MEMBER_ROLES, type MemberRole } from "../../../src/contract/roles.ts";
import type { GroupView } from "../../../src/contract/single-sign-on.ts";
import { refuseAt } from "../../../src/core/problem.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { useSession } from "../session/session.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { FormFrame } from "../ui/form-frame.tsx";
import { Panel } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { useForm } from "../ui/use-form.ts";
import { RemoveButton } from "./remove-button.tsx";
import { RoleChoice, roleLabel } from "./role-choice.tsx";

/** The session comes first, because admins can change their own membership too. */
export async function refreshMembers(): Promise<void> {
  await queryClient.invalidateQueries({ queryKey: keys.session });
  const lists = [keys.members, keys.groups, keys.invitations];
  await Promise.all(lists.map((queryKey) => queryClient.invalidateQueries({ queryKey })));
}

const COLUMNS: Column<GroupView>[] = [
  { title: "Group", cell: ({ name }) => <b>{name}</b> },
  { title: "Role", width: "9rem", cell: ({ role }) => roleLabel(role) },
  {
    title: "Actions",
    width: "14rem",
    isTitleHidden: true,
    cell: (group) => (
      <Group justify="flex-end" gap="xs">
        <GroupButton group={group} />
        <RemoveButton
          verb="Remove"
          what={`the group ${group.name}`}
          onConfirm={() => api.deleteGroup(group.name).then(refreshMembers)}
        >
          Its people lose the {group.role} role at once, unless it is also their own or another group's.
        </RemoveButton>
      </Group>
    ),
  },
];

export function Groups(): ReactNode {
  const query = useQuery({ queryKey: keys.groups, queryFn: () => allPages((page) => api.listGroups(page)) });
  if (!useSession().data?.sign_in.sso && !query.data?.length) return null;
  return (
    <Panel
      title="Groups"
      description="People in these groups of your identity provider get a role when they use single sign-on."
      actions={<GroupButton />}
    >
      <Loaded query={query}>
        {(rows) =>
          rows.length === 0 ? (
            <Text size="sm" c="dimmed" p="md">
              None, so only an invitation lets someone in.
            </Text>
          ) : (
            <DataTable label="Groups" columns={COLUMNS} rows={rows} keyOf={({ name }) => name} />
          )
        }
      </Loaded>
    </Panel>
  );
}

function GroupButton({ group }: { group?: GroupView }): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  const title = group ? `Change the group ${group.name}` : "Add a group";
  return (
    <>
      <Button variant="default" size="xs" aria-label={title} onClick={open}>
        {group ? "Change" : title}
      </Button>
      <Modal opened={isOpen} onClose={close} title={title} size="lg" closeOnClickOutside={false}>
        <GroupForm group={group} onClose={close} />
      </Modal>
    </>
  );
}

function GroupForm({ group, onClose }: { group: GroupView | undefined; onClose: () => void }): ReactNode {
  async function save({ name, role }: Record<"name" | "role", string>): Promise<void> {
    if (name.trim() === "") refuseAt(["name"], "invalid_field", "Enter the group's name.");
    await api.setGroup(group?.name ?? name.trim(), { role: role as MemberRole });
    await refreshMembers();
  }
  const form = useForm({ name: group?.name ?? "", role: group?.role ?? "viewer" }, save, onClose);
  return (
    <FormFrame form={form} submitLabel="Save" onCancel={onClose}>
      {!group && (
        <TextInput
          label="Name"
          description="Exactly as the provider gives it. Some give an id in place of a name."
          data-autofocus
          {...form.field("name")}
        />
      )}
      <RoleChoice roles={MEMBER_ROLES} {...form.field("role")} />
    </FormFrame>
  );
}
