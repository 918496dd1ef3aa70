import { Navigate, useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { LONGEST_NEXT } from "../../../src/contract/single-sign-on.ts";
import { Loaded } from "../ui/states.tsx";
import { ownPage } from "./entering.ts";
import { EntryCard } from "./entry-card.tsx";
import { useSession } from "./session.ts";
import { ForgottenPassword, SignInForm } from "./sign-in-form.tsx";
import { SsoButton, WaysIn } from "./sso-button.tsx";

export function SignInPage(): ReactNode {
  const target = ownPage(useSearch({ from: "/sign-in" }).next);
  const sso = (
    <SsoButton next={target && target.length <= LONGEST_NEXT ? target : undefined}>Use single sign-on</SsoButton>
  );
  return (
    <Loaded query={useSession()}>
      {({ person, setup_needed, sign_in }) => {
        if (person) return <Navigate to="/automations" href={target} replace />;
        if (setup_needed) return <SetUpNeeded>{sign_in.sso && sso}</SetUpNeeded>;
        return (
          <EntryCard title="Sign in" footer={sign_in.password && <ForgottenPassword />}>
            <WaysIn sso={sso}>
              <SignInForm />
            </WaysIn>
          </EntryCard>
        );
      }}
    </Loaded>
  );
}

/** A group can make the first admin too. */
function SetUpNeeded({ children }: { children: ReactNode }): ReactNode {
  return (
    <EntryCard
      title="This server has no admin yet"
      description="It printed a set-up link when it started. Open that link to create the first admin. If the link is gone, start the server again for a new one."
    >
      {children}
    </EntryCard>
  );
}
