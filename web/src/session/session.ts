import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { type Context, createContext, use } from "react";
import type { PersonView, SessionView, WorkspaceView } from "../../../src/contract/access.ts";
import { type Permission, whyNot } from "../../../src/contract/roles.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";

const REFRESH_MS = 30_000;
const RECONNECT_MS = 2000;

export interface Membership {
  person: PersonView;
  workspace: WorkspaceView;
  workspaces: WorkspaceView[];
}

export const MembershipContext: Context<Membership | null> = createContext<Membership | null>(null);

export function useSession(): UseQueryResult<SessionView> {
  return useQuery({
    queryKey: keys.session,
    queryFn: () => api.getSession(),
    refetchInterval: ({ state }) => (state.error ? RECONNECT_MS : REFRESH_MS),
    staleTime: 1000,
  });
}

/** Who is signed in, and where. It outlasts an expired sign-in, so the page stays as it was. */
export function useMembership(): Membership {
  const membership = use(MembershipContext);
  if (membership === null) throw new Error("This page is only for people who are signed in.");
  return membership;
}

/** `reason` says why the person's role may not, and who may. */
export function usePermission(permission: Permission): { allowed: boolean; reason: string | undefined } {
  const reason = whyNot(useMembership().workspace.role, permission);
  return { allowed: reason === undefined, reason };
}

export function useCanChangePassword(): boolean {
  const session = useSession().data;
  // A form that is open stays while the sign-in has ended.
  return session?.sign_in.password === true && session.account?.has_password !== false;
}

/** Workspaces may share a name. Their ids then tell them apart. */
export function workspaceLabel({ id, name }: WorkspaceView, all: WorkspaceView[]): string {
  const isShared = all.some((other) => other.id !== id && other.name.toLowerCase() === name.toLowerCase());
  return isShared ? `${name} #${id}` : name;
}
