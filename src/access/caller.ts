import type { Role } from "../contract/roles.ts";
import type { Instant } from "../core/time/units.ts";
import type { Actor, Person } from "../store/access.ts";
import { FIRST_WORKSPACE_ID } from "../store/store.ts";

/** Who makes a request, and as what. */
export interface Caller {
  actor: Actor;
  workspaceId: number;
  role: Role;
  /** When the key ends, if it does. */
  expiresAt?: Instant | null;
}

/** The holder of the server's own key: an admin of the first workspace, who also runs the server. */
export const SERVER: Caller = {
  actor: { type: "key", id: "server", name: "Server key" },
  workspaceId: FIRST_WORKSPACE_ID,
  role: "admin",
};

export function actorOf({ id, email }: Person): Actor {
  return { type: "person", id, name: email };
}
