import type { Clock } from "../engine/clock.ts";
import type { AccessTransaction, AuditEntry, StoredLink } from "../store/access.ts";
import type { Audit } from "../store/store.ts";
import type { Caller } from "./caller.ts";
import type { AccessEnvironment } from "./environment.ts";

export interface Change {
  /** In place of the usual one of its route. */
  action?: string;
  target: string | null;
  /** Never a secret or a token: every admin reads these, for ever. */
  details?: AuditEntry["details"];
}

export class AuditLog {
  readonly #clock: Clock;

  constructor({ clock }: AccessEnvironment) {
    this.#clock = clock;
  }

  /** If its entries cannot be written, the change that it is given to is not made. */
  of<Result>({ actor, workspaceId }: Caller, action: string, changesOf: (result: Result) => Change[]): Audit<Result> {
    return async ({ access: { audit } }, result) => {
      const at = this.#clock.now();
      for (const change of changesOf(result))
        await audit.add(workspaceId, { at, actor, action, details: {}, ...change });
    };
  }
}

/** What an admin or a key was, with the invitations that have ended with their role. */
export type SteppedDown<Maker> = Maker & { invitations: StoredLink[] };

export function endedInvitations({ invitations }: SteppedDown<object>): Required<Change>[] {
  return invitations.map(({ email, role, createdBy }) => ({
    action: "invitation.revoked",
    target: email,
    details: { role, reason: `${createdBy} is no longer an admin` },
  }));
}

/** What happens to an account concerns each workspace that it opens. */
export async function recordForAccount(access: AccessTransaction, personId: string, entry: AuditEntry): Promise<void> {
  for (const { id } of await access.workspaces.ofPerson(personId)) await access.audit.add(id, entry);
}
