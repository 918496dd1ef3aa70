import type { MemberRole } from "../contract/roles.ts";
import { Refusal } from "../core/problem.ts";
import { quote } from "../core/wording.ts";
import type { AccessTransaction, Person } from "../store/access.ts";
import type { GroupRole } from "../store/identities.ts";
import type { Audit } from "../store/store.ts";
import type { Caller } from "./caller.ts";
import type { AccessEnvironment } from "./environment.ts";
import { applyGroupsIn } from "./memberships.ts";

/** The roles that a workspace gives to groups. A change reaches its members at once, and others as they sign in. */
export class Groups {
  readonly #environment: AccessEnvironment;

  constructor(environment: AccessEnvironment) {
    this.#environment = environment;
  }

  set(caller: Caller, name: string, role: MemberRole, audit?: Audit): Promise<void> {
    return this.#environment.store.write(async ({ access }) => {
      await access.groups.put({ workspaceId: caller.workspaceId, name, role });
      await this.#applyToMembers(access, caller, name);
    }, audit);
  }

  delete(caller: Caller, name: string, audit?: Audit<GroupRole>): Promise<GroupRole> {
    return this.#environment.store.write(async ({ access }) => {
      const group = await access.groups.remove(caller.workspaceId, name);
      if (!group) throw new Refusal("not_found", "group_not_found", `The group ${quote(name)} has no role here.`);
      await this.#applyToMembers(access, caller, name);
      return group;
    }, audit);
  }

  async #applyToMembers(access: AccessTransaction, { workspaceId, actor }: Caller, name: string): Promise<void> {
    const cause = { at: this.#environment.clock.now(), actor };
    const admins = await access.workspaces.countAdmins(workspaceId);
    for (const { personId, groups } of await access.identities.ofMembers(workspaceId)) {
      if (groups.includes(name))
        await applyGroupsIn(access, workspaceId, (await access.people.find(personId)) as Person, cause);
    }
    if (admins === 0 || (await access.workspaces.countAdmins(workspaceId)) > 0) return;
    const message = `The last admins have their role from ${quote(name)}. Make someone else an admin first.`;
    throw new Refusal("conflict", "last_admin", message);
  }
}
