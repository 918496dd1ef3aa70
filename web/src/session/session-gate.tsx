import { Anchor, Button, Modal, Stack, Text } from "@mantine/core";
import { Navigate, useRouter } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import type { PersonView, SessionView } from "../../../src/contract/access.ts";
import { SSO_PATH } from "../../../src/contract/single-sign-on.ts";
import { Loaded } from "../ui/states.tsx";
import { EntryCard } from "./entry-card.tsx";
import { type Membership, MembershipContext, useSession } from "./session.ts";
import { SignInForm } from "./sign-in-form.tsx";
import { signOut } from "./sign-out.ts";
import { SsoButton, WaysIn } from "./sso-button.tsx";
import { chooseWorkspace } from "./workspace-choice.ts";

/** Above every other dialog, and below the notifications. */
const GATE_LAYER = 350;

export function SessionGate({ children }: { children: ReactNode }): ReactNode {
  return <Loaded query={useSession()}>{(session) => <Gate session={session}>{children}</Gate>}</Loaded>;
}

/** Once it has let someone in, it keeps their page, and asks over it if their access ends. */
function Gate({ session, children }: { session: SessionView; children: ReactNode }): ReactNode {
  const [admitted, setAdmitted] = useState<Membership | null>(null);
  const { person, workspace } = session;
  const isSame = person?.id === admitted?.person.id && workspace?.id === admitted?.workspace.id;
  if (person && workspace && admitted !== session && (admitted === null || isSame)) {
    chooseWorkspace(workspace.id);
    setAdmitted(session as Membership);
    return null;
  }
  if (admitted === null) return person ? <NoWorkspace {...person} /> : <ToSignIn />;
  return (
    <MembershipContext value={admitted}>
      {children}
      <Modal
        opened={!isSame}
        title={person ? "Your access has changed" : "Sign in again"}
        onClose={() => {}}
        withCloseButton={false}
        zIndex={GATE_LAYER}
        size="sm"
      >
        {person ? <AccessChanged {...admitted} /> : <SignInAgain {...admitted} />}
      </Modal>
    </MembershipContext>
  );
}

function ToSignIn(): ReactNode {
  const router = useRouter();
  const [search] = useState({ next: router.state.location.href });
  return <Navigate to="/sign-in" search={search} replace />;
}

function NoWorkspace({ id, email }: PersonView): ReactNode {
  const { account, sign_in } = useSession().data as SessionView;
  return (
    <EntryCard title="No workspace" description={`${email} belongs to no workspace. Ask an admin for an invitation.`}>
      {sign_in.sso && account?.signed_in_by !== "sso" && (
        <SsoButton link_account>Use single sign-on for the roles of your groups</SsoButton>
      )}
      <Button variant="default" onClick={() => signOut(id)}>
        Sign out
      </Button>
    </EntryCard>
  );
}

function SignInAgain({ person }: Membership): ReactNode {
  return (
    <Stack>
      <Text size="sm">Your sign-in has ended. The page is as you left it, unsaved work included.</Text>
      <WaysIn
        sso={
          <Button component="a" href={SSO_PATH} target="_blank">
            Use single sign-on, in a new tab
          </Button>
        }
      >
        <SignInForm email={person.email} />
      </WaysIn>
      <Anchor href="/sign-in" size="sm" ta="center">
        Sign in as someone else
      </Anchor>
    </Stack>
  );
}

function AccessChanged({ person, workspace }: Membership): ReactNode {
  return (
    <Stack>
      <Text size="sm">
        This browser is no longer signed in to {workspace.name} as {person.email}.
      </Text>
      <Button component="a" href="/">
        Continue
      </Button>
    </Stack>
  );
}
