import { Button, type ButtonProps, type ElementProps, Tooltip } from "@mantine/core";
import type { MouseEvent, ReactNode } from "react";
import type { Permission } from "../../../src/contract/roles.ts";
import { ignoreSecondClick } from "../ui/single-click.ts";
import { usePermission } from "./session.ts";

interface PermittedButtonProps extends ButtonProps, ElementProps<"button", keyof ButtonProps> {
  permission: Permission;
  /** Another reason why it cannot be used now. The role's comes first. */
  disabledReason?: string | undefined;
}

/** Disables itself and says why. It stays focusable, so that the keyboard reaches the reason too. */
export function PermittedButton({ permission, disabledReason, ...button }: PermittedButtonProps): ReactNode {
  const reason = usePermission(permission).reason ?? disabledReason;
  const refusal = reason !== undefined && {
    "data-disabled": true,
    "aria-disabled": true,
    "aria-description": reason,
    disabled: false,
    onClick: (event: MouseEvent): void => event.preventDefault(),
  };
  return (
    <Tooltip label={reason} disabled={!refusal} multiline maw={280}>
      <Button onClickCapture={ignoreSecondClick} {...button} {...refusal} />
    </Tooltip>
  );
}
