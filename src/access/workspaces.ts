import type { MemberRole } from "../contract/roles.ts";
import { Refusal } from "../core/problem.ts";
import type { Instant } from "../core/time/units.ts";
import { quote } from "../core/wording.ts";
import type { AccessTransaction, Member, StoredLink } from "../store/access.ts";
import type { Audit } from "../store/store.ts";
import type { SteppedDown } from "./audit.ts";
import type { Caller } from "./caller.ts";
import type { AccessEnvironment } from "./environment.ts";
import { addKey } from "./keys.ts";
import { groupRolesIn, rolesOf } from "./memberships.ts";

export class Workspaces {
  readonly #environment: AccessEnvironment;

  constructor(environment: AccessEnvironment) {
    this.#environment = environment;
  }

  /** A person becomes its admin. A key cannot leave its own workspace, so it is given a key of the new one. */
  create(caller: Caller, name: string, audit?: Audit): Promise<{ id: number; key: string | null }> {
    const { store, clock } = this.#environment;
    const { actor } = caller;
    return store.write(async ({ access }) => {
      const at = clock.now();
      const id = await access.workspaces.add(name);
      await access.audit.add(id, { at, actor, action: "workspace.created", target: name, details: {} });
      if (actor.type === "person") {
        await access.workspaces.putMember(id, actor.id, rolesOf("admin"), at);
        return { id, key: null };
      }
      const first = { name: "First key", role: "admin", expiresAt: null } as const;
      const { token } = await addKey(access, { ...caller, workspaceId: id }, first, at);
      return { id, key: token };
    }, audit);
  }

  /** Gives the name that it had. */
  rename(id: number, name: string, audit?: Audit<string>): Promise<string> {
    return this.#environment.store.write(async ({ access: { workspaces } }) => {
      const former = await workspaces.nameOf(id);
      await workspaces.rename(id, name);
      return former;
    }, audit);
  }

  /** The role is then their own, whatever becomes of their groups. Gives the member as they were. */
  changeRole(
    { workspaceId: id, actor }: Caller,
    personId: string,
    role: MemberRole,
    audit?: Audit<SteppedDown<Member>>,
  ): Promise<Member> {
    const { store, clock } = this.#environment;
    return store.write(async ({ access }) => {
      const member = await existingMember(access, id, personId);
      if (member.group !== null && actor.id === personId) {
        const message = `Your role is from the group ${quote(member.group)}, and ends with it. Ask another admin to change it.`;
        throw new Refusal("conflict", "role_from_group", message);
      }
      const roles = rolesOf(role, await groupRolesIn(access, id, personId));
      if (roles.group !== null) {
        const message = `${member.email} has the ${roles.role} role from the group ${quote(roles.group)}. Take them out of that group, or give it a lower role.`;
        throw new Refusal("conflict", "role_from_group", message);
      }
      const invitations = role === "admin" ? [] : await stepDown(access, id, member, clock.now());
      await access.workspaces.putMember(id, personId, roles, member.joinedAt);
      return { ...member, invitations };
    }, audit);
  }

  removeMember(id: number, personId: string, audit?: Audit<SteppedDown<Member>>): Promise<Member> {
    const { store, clock } = this.#environment;
    return store.write(async ({ access }) => {
      const member = await existingMember(access, id, personId);
      const invitations = await stepDown(access, id, member, clock.now());
      await access.workspaces.removeMember(id, personId);
      return { ...member, invitations };
    }, audit);
  }
}

async function existingMember({ workspaces }: AccessTransaction, id: number, personId: string): Promise<Member> {
  const member = await workspaces.findMember(id, personId);
  if (member) return member;
  throw new Refusal("not_found", "member_not_found", `There is no member with the id ${quote(personId)}.`);
}

async function stepDown(
  { workspaces, links }: AccessTransaction,
  id: number,
  member: Member,
  now: Instant,
): Promise<StoredLink[]> {
  if (member.role !== "admin") return [];
  if ((await workspaces.countAdmins(id)) === 1) {
    throw new Refusal("conflict", "last_admin", `${member.email} is the last admin. Make someone else an admin first.`);
  }
  // A link that they kept would let them back in.
  return links.removeInvitationsBy(id, member.id, now);
}
