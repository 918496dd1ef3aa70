import { Button, PasswordInput, TextInput } from "@mantine/core";
import { useHash } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ApiError } from "../../../src/client/errors.ts";
import type { LinkView, SessionView } from "../../../src/contract/access.ts";
import { api } from "../api/client.ts";
import { hasCode } from "../api/failures.ts";
import { FormFrame } from "../ui/form-frame.tsx";
import { Loaded } from "../ui/states.tsx";
import { useForm } from "../ui/use-form.ts";
import { enter } from "./entering.ts";
import { EntryCard } from "./entry-card.tsx";
import { NewPasswordInput } from "./new-password-input.tsx";
import { useSession } from "./session.ts";
import { SsoButton, WaysIn } from "./sso-button.tsx";

interface LinkProps {
  token: string;
  link: LinkView;
}

const FORMS: Record<LinkView["purpose"], (props: LinkProps) => ReactNode> = {
  setup: SetUp,
  invite: Invitation,
  reset: Reset,
};

/** Where a set-up, invitation or reset link leads. Its token follows the "#", which no server's log sees. */
export function LinkPage(): ReactNode {
  const token = useHash({ getInitialValueInEffect: false })[0].slice(1);
  const query = useQuery({
    queryKey: ["link", token],
    queryFn: () => api.inspectLink({ token }),
    enabled: token !== "",
    staleTime: "static",
  });
  if (token === "")
    return <Unusable reason='The part after the "#" is missing. Copy the whole link, and open it again.' />;
  if (query.error instanceof ApiError && query.error.failure.status < 500)
    return <Unusable reason={query.error.message} />;
  return (
    <Loaded query={query}>
      {(link) => {
        const Form = FORMS[link.purpose];
        return <Form key={token} token={token} link={link} />;
      }}
    </Loaded>
  );
}

function Unusable({ reason }: { reason: string }): ReactNode {
  return (
    <EntryCard title="This link does not work" description={reason}>
      <Button component="a" href="/sign-in" variant="default">
        Go to sign-in
      </Button>
    </EntryCard>
  );
}

/** A link works once, so a repeat after a lost answer is refused. If the first attempt worked, its password does. */
async function orSignIn(
  using: Promise<SessionView>,
  link: LinkView,
  email: string | null,
  password: string,
): Promise<SessionView> {
  try {
    return await using;
  } catch (error) {
    if (!hasCode(error, "link_not_valid")) throw error;
    const asking = password === "" ? api.getSession() : api.signIn({ email: email ?? "", password });
    const session = await asking.catch(() => Promise.reject(error));
    const workspace = session.workspaces.findLast(({ name }) => name === link.workspace);
    if (link.workspace !== null && workspace === undefined) throw error;
    return { ...session, workspace: workspace ?? session.workspace };
  }
}

function SetUp({ token, link }: LinkProps): ReactNode {
  const form = useForm({ name: "", email: "", password: "" }, (values) =>
    orSignIn(api.setUp({ token, ...values }), link, values.email, values.password).then(enter),
  );
  return (
    <EntryCard
      title="Create the first admin"
      description="This account manages the server's first workspace, and invites everyone else."
    >
      <WaysIn sso={<SsoButton token={token}>Use single sign-on</SsoButton>} isPasswordAllowed>
        <FormFrame form={form} submitLabel="Create admin" isWide>
          <TextInput label="Your name" autoComplete="name" autoFocus {...form.field("name")} />
          <TextInput label="Email" type="email" autoComplete="username" {...form.field("email")} />
          <NewPasswordInput label="Password" {...form.field("password")} />
        </FormFrame>
      </WaysIn>
    </EntryCard>
  );
}

function Invitation({ token, link }: LinkProps): ReactNode {
  const isSignedIn = useSession().data?.person?.email === link.email;
  const form = useForm({ name: "", password: "" }, ({ name, password }) => {
    const proof = isSignedIn ? {} : link.has_account ? { password } : { name, password };
    return orSignIn(api.acceptInvitation({ token, ...proof }), link, link.email, password).then(enter);
  });
  const joining = (
    <FormFrame form={form} submitLabel="Join" isWide>
      <KnownEmail link={link} />
      {!link.has_account && (
        <>
          <TextInput label="Your name" autoComplete="name" autoFocus {...form.field("name")} />
          <NewPasswordInput label="Password" {...form.field("password")} />
        </>
      )}
      {link.has_account && !isSignedIn && (
        <PasswordInput
          label="Password"
          description="That of the account which you already have here."
          autoComplete="current-password"
          {...form.field("password")}
        />
      )}
    </FormFrame>
  );
  return (
    <EntryCard
      title={`Join ${link.workspace}`}
      description={`You are invited to this workspace, in the ${link.role} role.`}
    >
      {isSignedIn ? joining : <WaysIn sso={<SsoButton token={token}>Use single sign-on</SsoButton>}>{joining}</WaysIn>}
    </EntryCard>
  );
}

function Reset({ token, link }: LinkProps): ReactNode {
  const form = useForm({ password: "" }, ({ password }) =>
    orSignIn(api.resetPassword({ token, password }), link, link.email, password).then(enter),
  );
  return (
    <EntryCard title="Choose a new password" description="This signs you out everywhere else.">
      <FormFrame form={form} submitLabel="Set password" isWide>
        <KnownEmail link={link} />
        <NewPasswordInput label="New password" autoFocus {...form.field("password")} />
      </FormFrame>
    </EntryCard>
  );
}

/** An input, so that a password manager files the password under it. */
function KnownEmail({ link }: { link: LinkView }): ReactNode {
  return <TextInput label="Email" variant="filled" autoComplete="username" readOnly value={link.email ?? ""} />;
}
