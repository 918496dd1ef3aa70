import { Group, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { MEMBER_ROLES, ROLE_DESCRIPTIONS } from "../../../src/contract/roles.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { useMembership, usePermission } from "../session/session.ts";
import { Facts } from "../ui/facts.tsx";
import { notifyDone } from "../ui/notify.ts";
import { PageHeading, Panel } from "../ui/page.tsx";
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
    </>
  );
}
