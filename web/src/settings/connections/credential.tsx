import { PasswordInput, type PasswordInputProps } from "@mantine/core";
import type { ReactNode } from "react";

export const HALVES = { base: 1, xs: 2 };

/** Keeps the browser from filling in the person's own password. */
export function Credential(props: PasswordInputProps): ReactNode {
  return <PasswordInput autoComplete="new-password" {...props} />;
}
