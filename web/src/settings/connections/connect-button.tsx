import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useEffect } from "react";
import type { ConnectionView } from "../../../../src/contract/connections.ts";
import { REDIRECT_PATH } from "../../../../src/contract/connections.ts";
import { api } from "../../api/client.ts";
import { keys } from "../../api/keys.ts";
import { PermittedButton } from "../../session/permitted-button.tsx";
import { notifyDone, notifyFailure } from "../../ui/notify.ts";
import { ROW_BUTTON } from "../named-list.tsx";

export function ConnectButton({ connection: { name, status } }: { connection: ConnectionView }): ReactNode {
  const { mutate, isPending, isSuccess } = useMutation({
    mutationFn: () => api.authorizeConnection(name),
    onSuccess: ({ url }) => location.assign(url),
    onError: (error) => notifyFailure(`${name} cannot be connected`, error),
  });
  const label = status === "not_connected" ? "Connect" : "Connect again";
  return (
    <PermittedButton
      {...ROW_BUTTON}
      variant={status === "ready" ? "default" : "filled"}
      aria-label={`${label}: ${name}`}
      loading={isPending || isSuccess}
      onClick={() => mutate()}
    >
      {label}
    </PermittedButton>
  );
}

/** A state works once, and an effect can run twice. */
const handled = new Set<string>();

/** Takes the answer with which an authorization server has sent the admin back to this page. */
export function useReturnFromConnecting(): void {
  const navigate = useNavigate();
  const queryClient = useQueryClient();
  useEffect(() => {
    const query = location.search;
    const state = new URLSearchParams(query).get("state");
    if (state === null || handled.has(state)) return;
    handled.add(state);
    const name = state.slice(0, state.lastIndexOf("."));
    void navigate({ to: REDIRECT_PATH, replace: true });
    api
      .grantConnection(name, { query })
      .then(
        () => notifyDone(`${name} is connected.`),
        (error: unknown) => notifyFailure("The connection was not connected", error),
      )
      .then(() => queryClient.invalidateQueries({ queryKey: keys.connections }));
  }, [navigate, queryClient]);
}
