import { Box, Menu, Text, UnstyledButton } from "@mantine/core";
import { IconLock, IconLogout, IconUserCircle } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { listWords } from "../../../src/core/wording.ts";
import { storedDraftsOf } from "../session/draft-storage.ts";
import { useCanChangePassword, useMembership } from "../session/session.ts";
import { signOut } from "../session/sign-out.ts";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import classes from "./shell.module.css";

export function AccountMenu(): ReactNode {
  const { person } = useMembership();
  const canChangePassword = useCanChangePassword();
  const [unsaved, setUnsaved] = useState<string[]>([]);
  const askOrSignOut = (): void => {
    const names = [...new Set(storedDraftsOf(person.id).map(({ name }) => name))];
    if (names.length > 0) setUnsaved(names);
    else void signOut(person.id);
  };
  return (
    <>
      <Menu position="bottom-end" width={240}>
        <Menu.Target>
          <UnstyledButton className={classes.item} flex="none" aria-label="Account">
            <IconUserCircle size={18} />
          </UnstyledButton>
        </Menu.Target>
        <Menu.Dropdown>
          <Box px="sm" py={6}>
            <Text size="sm" fw={600} truncate>
              {person.name}
            </Text>
            <Text size="xs" c="dimmed" truncate>
              {person.email}
            </Text>
          </Box>
          <Menu.Divider />
          <Menu.Item component={Link} to="/settings/account" leftSection={<IconLock size={16} />}>
            {canChangePassword ? "Change password" : "Your account"}
          </Menu.Item>
          <Menu.Item leftSection={<IconLogout size={16} />} onClick={askOrSignOut}>
            Sign out
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {unsaved.length > 0 && (
        <ConfirmDialog
          title="Sign out with unsaved changes?"
          confirmLabel="Discard and sign out"
          onConfirm={() => signOut(person.id)}
          onClose={() => setUnsaved([])}
        >
          <Text size="sm">
            Your changes to {listWords(unsaved)} are not saved. Signing out removes them from this browser.
          </Text>
        </ConfirmDialog>
      )}
    </>
  );
}
