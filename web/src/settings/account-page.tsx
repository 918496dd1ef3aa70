import { Box, PasswordInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { api } from "../api/client.ts";
import { mayHaveHappened } from "../api/failures.ts";
import { reloadForNewSession } from "../api/query-client.ts";
import { NewPasswordInput } from "../session/new-password-input.tsx";
import { useCanChangePassword, useMembership } from "../session/session.ts";
import { viewerZone } from "../time/viewer-zone.ts";
import { Facts } from "../ui/facts.tsx";
import { FormFrame } from "../ui/form-frame.tsx";
import { notifyDone } from "../ui/notify.ts";
import { PageHeading, Panel } from "../ui/page.tsx";
import { useForm } from "../ui/use-form.ts";
import { SsoPanel } from "./sso-panel.tsx";

export function AccountPage(): ReactNode {
  const { name, email } = useMembership().person;
  const canChangePassword = useCanChangePassword();
  const [changes, setChanges] = useState(0);
  return (
    <>
      <PageHeading title="Your account" description="It is the same in each of your workspaces." />
      <Panel isPadded>
        <Facts facts={{ Name: name, Email: email, "Time zone": `${viewerZone.name}, as set on this device` }} />
      </Panel>
      <SsoPanel />
      {canChangePassword && (
        <Panel title="Password" description="Changing it signs you out everywhere else." isPadded>
          <Box maw="22rem">
            <PasswordForm key={changes} onChanged={() => setChanges(changes + 1)} />
          </Box>
        </Panel>
      )}
    </>
  );
}

function PasswordForm({ onChanged }: { onChanged: () => void }): ReactNode {
  const { email } = useMembership().person;
  const form = useForm({ current_password: "", new_password: "" }, async (values) => {
    try {
      await api.changePassword(values);
    } catch (error) {
      if (!mayHaveHappened(error)) throw error;
      // A change ends this session, and the next one was in the lost answer. If it was made, the new password works.
      await api.signIn({ email, password: values.new_password }).catch(() => Promise.reject(error));
    }
    await reloadForNewSession();
    notifyDone("Your password is changed.");
    onChanged();
  });
  return (
    <FormFrame form={form} submitLabel="Change password">
      <PasswordInput label="Current password" autoComplete="current-password" {...form.field("current_password")} />
      <NewPasswordInput label="New password" {...form.field("new_password")} />
    </FormFrame>
  );
}
