import { PasswordInput, type PasswordInputProps } from "@mantine/core";
import type { ReactNode } from "react";
import { PASSWORD_CHARACTERS } from "../../../src/contract/access.ts";

export function NewPasswordInput(props: PasswordInputProps): ReactNode {
  return (
    <PasswordInput
      description={`At least ${PASSWORD_CHARACTERS.min} characters.`}
      autoComplete="new-password"
      {...props}
    />
  );
}
