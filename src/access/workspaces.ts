import type { MemberRole } from "../contract/roles.ts";
import { Refusal } from "../core/problem.ts";
import { quote } from "../core/wording.ts";
import type { AccessTransaction, Member } from "../store/access.ts";
import type { Caller } from "./caller.ts";
import type { AccessEnvironment } from "./environment.ts";
import { addKey } from "./keys.ts";

export class Workspaces {
  readonly #environment: AccessEnvironment;

  constructor(environment: AccessEnvironment) {
    this.#environment = environment;
  }

  /** A person becomes its admin. A key cannot leave its own workspace, so it is given a key of the new one. */
  create(caller: Caller, name: string): Promise<{ id: number; key: string | null }> {
    const { store, clock } = this.#environment;
    const { actor } = caller;
    return store.write(async ({ access }) => {
      const at = clock.now();
      const id = await access.workspaces.add(name);
      await access.audit.add(id, { at, actor, action: "workspace.created", target: name, details: {} });
      if (actor.type === "person") {
        await access.workspaces.putMember(id, actor.id, "admin", at);
        return { id, key: null };
      }
      const { token } = await addKey(access, { ...caller, workspaceId: id }, "First key", "admin", at);
      return { id, key: token };
    });
  }

  rename(id: number, name: string): Promise<void> {
    return this.#environment.store.write(({ access }) => access.workspaces.rename(id, name));
  }

  /** Gives the member as they were. */
  changeRole(id: number, personId: string, role: MemberRole): Promise<Member> {
    return this.#environment.store.write(async ({ access }) => {
      const member = await existingMember(access, id, personId);
      if (role !== "admin") await stepDown(access, id, member);
      await access.workspaces.putMember(id, personId, role, member.joinedAt);
      return member;
    });
  }

  removeMember(id: number, personId: string): Promise<Member> {
    return this.#environment.store.write(async ({ access }) => {
      const member = await existingMember(access, id, personId);
      await stepDown(access, id, member);
      await access.workspaces.removeMember(id, personId);
      return member;
    });
  }
}

async function existingMember({ workspaces }: AccessTransaction, id: number, personId: string): Promise<Member> {
  const member = await workspaces.findMember(id, personId);
  if (member) return member;
  throw new Refusal("not_found", "member_not_found", `There is no member with the id ${quote(personId)}.`);
}

async function stepDown({ workspaces, links }: AccessTransaction, id: number, member: Member): Promise<void> {
  if (member.role !== "admin") return;
  if ((await workspaces.countAdmins(id)) === 1) {
    throw new Refusal("conflict", "last_admin", `${member.email} is the last admin. Make someone else an admin first.`);
  }
  // A link that they kept would let them back in.
  await links.removeInvitationsBy(id, member.id);
}
