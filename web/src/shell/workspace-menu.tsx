import { Menu, Modal, Text, TextInput, UnstyledButton } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconCheck, IconPlus, IconSelector } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { useMembership, usePermission, workspaceLabel } from "../session/session.ts";
import { workspaceAddress } from "../session/workspace-choice.ts";
import { FormFrame } from "../ui/form-frame.tsx";
import { useForm } from "../ui/use-form.ts";
import classes from "./shell.module.css";

export function WorkspaceMenu(): ReactNode {
  const { workspace, workspaces } = useMembership();
  const { allowed, reason } = usePermission("administer");
  const label = workspaceLabel(workspace, workspaces);
  const [isCreating, creating] = useDisclosure();
  return (
    <>
      <Menu position="bottom-end" width={280}>
        <Menu.Target>
          <UnstyledButton className={classes.item} maw={260} aria-label={`Workspace: ${label}`}>
            <Text span inherit truncate>
              {label}
            </Text>
            <IconSelector size={15} />
          </UnstyledButton>
        </Menu.Target>
        <Menu.Dropdown mah="80dvh" style={{ overflowY: "auto", overflowWrap: "anywhere" }}>
          <Menu.Label>Workspaces</Menu.Label>
          {workspaces.map((each) => (
            <Menu.Item
              key={each.id}
              component="a"
              href={workspaceAddress(each.id)}
              rightSection={each.id === workspace.id && <IconCheck size={16} aria-label="Open now" />}
            >
              {workspaceLabel(each, workspaces)}
              <Text size="xs" c="dimmed" tt="capitalize">
                {each.role}
              </Text>
            </Menu.Item>
          ))}
          <Menu.Divider />
          <Menu.Item leftSection={<IconPlus size={16} />} disabled={!allowed} onClick={creating.open}>
            New workspace
          </Menu.Item>
          {reason && <Menu.Label fw={400}>{reason}</Menu.Label>}
        </Menu.Dropdown>
      </Menu>
      <Modal opened={isCreating} onClose={creating.close} title="New workspace">
        <NewWorkspaceForm onCancel={creating.close} />
      </Modal>
    </>
  );
}

function NewWorkspaceForm({ onCancel }: { onCancel: () => void }): ReactNode {
  const form = useForm(
    { name: "" },
    async ({ name }) => {
      const created = await api.createWorkspace({ name });
      await queryClient.invalidateQueries({ queryKey: keys.session });
      return created;
    },
    ({ id }) => {
      onCancel();
      window.location.assign(workspaceAddress(id));
    },
  );
  return (
    <FormFrame form={form} submitLabel="Create workspace" onCancel={onCancel}>
      <Text size="sm">A workspace has its own automations, runs, members and keys. You will be its admin.</Text>
      <TextInput label="Name" data-autofocus {...form.field("name")} />
    </FormFrame>
  );
}
