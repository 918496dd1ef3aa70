import { Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { useSession } from "../session/session.ts";
import { SsoButton } from "../session/sso-button.tsx";
import { Panel } from "../ui/page.tsx";
import { RemoveButton } from "./remove-button.tsx";

const refresh = (): Promise<void> => queryClient.invalidateQueries({ queryKey: keys.session });

/** Links a person's account to their user at the identity provider, or unlinks it. */
export function SsoPanel(): ReactNode {
  const { account, sign_in } = useSession().data ?? {};
  if (!account || !sign_in?.sso) return null;
  const { is_linked, signed_in_by } = account;
  return (
    <Panel title="Single sign-on" isPadded>
      <Stack align="flex-start" gap="sm">
        <Text size="sm">
          {is_linked
            ? "Your account is linked to your company's identity provider."
            : "Link your account to your company's identity provider, to sign in there from now on."}
          {is_linked &&
            signed_in_by === "password" &&
            " You have the roles of your groups only when you sign in there."}
        </Text>
        {!is_linked && (
          <SsoButton link_account next="/settings/account">
            Link account
          </SsoButton>
        )}
        {is_linked && signed_in_by !== "sso" && (
          <RemoveButton verb="Unlink" what="your account" onConfirm={() => api.unlinkSso().then(refresh)}>
            You lose the roles that your groups give. To link it again, you need your password.
          </RemoveButton>
        )}
      </Stack>
    </Panel>
  );
}
