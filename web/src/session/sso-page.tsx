import { Button, PasswordInput, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { SsoView } from "../../../src/contract/single-sign-on.ts";
import { api } from "../api/client.ts";
import { explainFailure } from "../api/failures.ts";
import { FormFrame } from "../ui/form-frame.tsx";
import { LoadingState } from "../ui/states.tsx";
import { useForm } from "../ui/use-form.ts";
import { enter, leaveFor } from "./entering.ts";
import { EntryCard } from "./entry-card.tsx";
import { ForgottenPassword } from "./sign-in-form.tsx";

type Claim = NonNullable<SsoView["needs_password"]>;

/** Takes the identity provider's answer. Without one it begins a sign-in, so a company's portal can link to it. */
export function SsoPage(): ReactNode {
  const [query] = useState(window.location.search);
  const { data: claim, error } = useQuery({
    queryKey: ["sso", query],
    queryFn: async (): Promise<Claim> => {
      // Any part of an answer counts, or a provider that leaves out the state would send the browser round for ever.
      const isAnswer = ["state", "code", "error"].some((name) => new URLSearchParams(query).has(name));
      if (!isAnswer) return leaveFor((await api.beginSso({})).url);
      return goOn(await api.finishSso({ query }));
    },
    // An answer works once.
    staleTime: "static",
    enabled: ({ state }) => state.errorUpdateCount === 0,
  });
  if (claim) return <LinkByPassword {...claim} />;
  if (!error) return <LoadingState />;
  return (
    <EntryCard title="Single sign-on did not work" description={explainFailure(error)}>
      <Button component="a" href="/sign-in" variant="default">
        Go back
      </Button>
    </EntryCard>
  );
}

async function goOn({ session, needs_password, next }: SsoView): Promise<Claim> {
  return session ? enter(session, next) : (needs_password as Claim);
}

function LinkByPassword({ email, ticket }: Claim): ReactNode {
  const form = useForm({ password: "" }, ({ password }) => api.finishSsoWithPassword({ ticket, password }).then(goOn));
  return (
    <EntryCard
      title="Link your account"
      description="This address has an account in Belfry already. Enter that account's password once, to show that it is yours."
      footer={<ForgottenPassword />}
    >
      <FormFrame form={form} submitLabel="Link and sign in" isWide>
        <TextInput label="Email" variant="filled" autoComplete="username" readOnly value={email} />
        <PasswordInput
          label="Password in Belfry"
          autoComplete="current-password"
          autoFocus
          {...form.field("password")}
        />
      </FormFrame>
    </EntryCard>
  );
}
