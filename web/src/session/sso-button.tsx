import { Alert, Button, Divider } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { BodyOf } from "../../../src/client/client.ts";
import { api } from "../api/client.ts";
import { explainFailure } from "../api/failures.ts";
import { useSession } from "./session.ts";

/** Leaves for the identity provider, which sends the browser back to `SsoPage`. */
export function SsoButton({ children, ...request }: BodyOf<"beginSso"> & { children: string }): ReactNode {
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => api.beginSso(request),
    onSuccess: ({ url }) => window.location.assign(url),
  });
  return (
    <>
      <Button loading={isPending} onClick={() => mutate()}>
        {children}
      </Button>
      {error && (
        <Alert color="red" py="xs">
          {explainFailure(error)}
        </Alert>
      )}
    </>
  );
}

interface WaysInProps {
  sso: ReactNode;
  /** It is shown even if passwords are turned off. */
  isPasswordAllowed?: boolean;
  /** The form with a password. */
  children: ReactNode;
}

/** Shows those that this server offers. */
export function WaysIn({ sso, isPasswordAllowed, children }: WaysInProps): ReactNode {
  const offered = useSession().data?.sign_in;
  const hasPassword = isPasswordAllowed || offered?.password;
  return (
    <>
      {offered?.sso && sso}
      {offered?.sso && hasPassword && <Divider label="or with a password" />}
      {hasPassword && children}
    </>
  );
}
