import type { AccessTransaction, AuditEntry } from "../store/access.ts";
import type { Caller } from "./caller.ts";
import type { AccessEnvironment } from "./environment.ts";

export interface Change {
  target: string | null;
  /** Never a secret or a token: every admin reads these, for ever. */
  details?: AuditEntry["details"];
}

export class AuditLog {
  readonly #environment: AccessEnvironment;

  constructor(environment: AccessEnvironment) {
    this.#environment = environment;
  }

  record({ actor, workspaceId }: Caller, action: string, changes: Change[]): Promise<void> {
    const { store, clock } = this.#environment;
    const at = clock.now();
    return store.write(async ({ access: { audit } }) => {
      for (const { target, details = {} } of changes)
        await audit.add(workspaceId, { at, actor, action, target, details });
    });
  }
}

/** What happens to an account concerns each workspace that it opens. */
export async function recordForAccount(access: AccessTransaction, personId: string, entry: AuditEntry): Promise<void> {
  for (const { id } of await access.workspaces.ofPerson(personId)) await access.audit.add(id, entry);
}
