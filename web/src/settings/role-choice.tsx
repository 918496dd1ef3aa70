import { Radio, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { ROLE_DESCRIPTIONS, type Role } from "../../../src/contract/roles.ts";

export function roleLabel(role: Role): string {
  return role.charAt(0).toUpperCase() + role.slice(1);
}

interface RoleChoiceProps {
  roles: readonly Role[];
  value: string;
  error: string | undefined;
  onChange: (role: string) => void;
}

export function RoleChoice({ roles, ...group }: RoleChoiceProps): ReactNode {
  return (
    <Radio.Group label="Role" {...group}>
      <Stack gap="xs" mt={8}>
        {roles.map((role) => (
          <Radio key={role} value={role} label={roleLabel(role)} description={ROLE_DESCRIPTIONS[role]} />
        ))}
      </Stack>
    </Radio.Group>
  );
}
