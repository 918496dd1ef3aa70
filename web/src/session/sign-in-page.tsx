import { Code } from "@mantine/core";
import { Navigate, useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { Loaded } from "../ui/states.tsx";
import { EntryCard } from "./entry-card.tsx";
import { useSession } from "./session.ts";
import { SignInForm } from "./sign-in-form.tsx";

export function SignInPage(): ReactNode {
  const { next } = useSearch({ from: "/sign-in" });
  // Anyone can write a link to this page, so it leads on only to a page of this app.
  const target = next && /^\/[a-z]/.test(next) ? next : undefined;
  return (
    <Loaded query={useSession()}>
      {({ person, setup_needed }) => {
        if (person) return <Navigate to="/automations" href={target} replace />;
        return setup_needed ? <SetUpNeeded /> : <SignIn />;
      }}
    </Loaded>
  );
}

function SignIn(): ReactNode {
  const footer = (
    <>
      Forgot your password? Whoever runs this server can make you a link with{" "}
      <Code style={{ whiteSpace: "nowrap" }}>belfry reset-password EMAIL</Code>
    </>
  );
  return (
    <EntryCard title="Sign in" footer={footer}>
      <SignInForm />
    </EntryCard>
  );
}

function SetUpNeeded(): ReactNode {
  return (
    <EntryCard
      title="This server has no admin yet"
      description="It printed a set-up link when it started. Open that link to create the first admin. If the link is gone, start the server again for a new one."
    />
  );
}
