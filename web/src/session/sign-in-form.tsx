import { Code, PasswordInput, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { api } from "../api/client.ts";
import { reloadForNewSession } from "../api/query-client.ts";
import { FormFrame } from "../ui/form-frame.tsx";
import { useForm } from "../ui/use-form.ts";

/** With `email`, only that person can sign in. */
export function SignInForm({ email }: { email?: string }): ReactNode {
  const form = useForm({ email: email ?? "", password: "" }, async (values) => {
    await api.signIn(values);
    await reloadForNewSession();
  });
  const isKnown = email !== undefined;
  return (
    <FormFrame form={form} submitLabel="Sign in" isWide>
      <TextInput
        label="Email"
        type="email"
        autoComplete="username"
        readOnly={isKnown}
        autoFocus={!isKnown}
        {...form.field("email")}
      />
      <PasswordInput label="Password" autoComplete="current-password" data-autofocus {...form.field("password")} />
    </FormFrame>
  );
}

export function ForgottenPassword(): ReactNode {
  return (
    <>
      Forgot your password? Whoever runs this server can make you a link with{" "}
      <Code style={{ whiteSpace: "nowrap" }}>belfry reset-password EMAIL</Code>
    </>
  );
}
