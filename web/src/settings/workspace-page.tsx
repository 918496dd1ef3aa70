import { Group, Text, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";
import { MEMBER_ROLES, ROLE_DESCRIPTIONS } from "../../../src/contract/roles.ts";
import { FIRST_WORKSPACE_ID } from "../../../src/core/workspace.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { useMembership, usePermission } from "../session/session.ts";
import { Facts } from "../ui/facts.tsx";
import { notifyDone } from "../ui/notify.ts";
import { PageHeading, Panel } from "../ui/page.tsx";
import { TypeToConfirm } from "../ui/type-to-confirm.tsx";
import { useForm } from "../ui/use-form.ts";
import { roleLabel } from "./role-choice.tsx";

export function WorkspacePage(): ReactNode {
  const { workspace } = useMembership();
  const { allowed } = usePermission("administer");
  const form = useForm({ name: workspace.name }, async ({ name }) => {
    await api.renameWorkspace({ name });
    await queryClient.invalidateQueries({ queryKey: keys.session });
    notifyDone("The workspace is renamed.");
  });
  const name = form.field("name");
  return (
    <>
      <PageHeading title="Workspace" description="Automations, runs, members and keys each belong to one workspace." />
      <Panel title="Name" isPadded>
        <form onSubmit={form.submit}>
          <Group gap="xs" align="flex-start">
            <TextInput
              aria-label="Workspace name"
              flex="0 1 22rem"
              readOnly={!allowed}
              {...name}
              error={name.error ?? form.failure}
            />
            <PermittedButton permission="administer" type="submit" variant="default" loading={form.isPending}>
              Rename
            </PermittedButton>
          </Group>
        </form>
      </Panel>
      <Panel title="Roles" description={`Yours here is ${workspace.role}.`} isPadded>
        <Facts facts={Object.fromEntries(MEMBER_ROLES.map((role) => [roleLabel(role), ROLE_DESCRIPTIONS[role]]))} />
      </Panel>
      {workspace.id !== FIRST_WORKSPACE_ID && <Deletion name={workspace.name} />}
    </>
  );
}

function Deletion({ name }: { name: string }): ReactNode {
  const [isAsking, { open, close }] = useDisclosure();
  // Loading the app anew leaves nothing of the workspace in this tab.
  const leave = (): void => window.location.assign("/");
  return (
    <Panel title="Delete the workspace" description="With its automations, runs, events, secrets and keys." isPadded>
      <PermittedButton permission="administer" color="red" onClick={open}>
        Delete
      </PermittedButton>
      {isAsking && (
        <TypeToConfirm
          title="Delete this workspace?"
          confirmLabel="Delete the workspace"
          name={name}
          onConfirm={() => api.deleteWorkspace({ name })}
          onDone={leave}
          onClose={close}
        >
          <Text size="sm">
            Its active runs are cancelled, its keys stop working, and all that is in it is removed for good. Its members
            keep their accounts and their other workspaces.
          </Text>
        </TypeToConfirm>
      )}
    </Panel>
  );
}
