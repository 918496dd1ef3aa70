import { Box, Menu, Text, UnstyledButton } from "@mantine/core";
import { IconLock, IconLogout, IconUserCircle } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useMembership } from "../session/session.ts";
import { signOut } from "../session/sign-out.ts";
import classes from "./shell.module.css";

export function AccountMenu(): ReactNode {
  const { person } = useMembership();
  return (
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
          Change password
        </Menu.Item>
        <Menu.Item leftSection={<IconLogout size={16} />} onClick={signOut}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
