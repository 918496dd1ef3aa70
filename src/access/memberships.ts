// A member has the higher of their own role and the best that their groups give.
import { MEMBER_ROLES, type MemberRole } from "../contract/roles.ts";
import type { Instant } from "../core/time/units.ts";
import type { AccessTransaction, Actor, MemberRoles, Person, StoredLink } from "../store/access.ts";
import type { GroupRole } from "../store/identities.ts";
import { type Change, endedInvitations } from "./audit.ts";
import { actorOf } from "./caller.ts";

export function rolesOf(ownRole: MemberRole, groups?: GroupRole[]): MemberRoles;
export function rolesOf(ownRole: MemberRole | null, groups: GroupRole[]): MemberRoles | undefined;
export function rolesOf(ownRole: MemberRole | null, groups: GroupRole[] = []): MemberRoles | undefined {
  const own: MemberRoles[] = ownRole === null ? [] : [{ role: ownRole, ownRole, group: null }];
  const all = [...own, ...groups.map(({ role, name }) => ({ role, ownRole, group: name }))];
  return all.sort((a, b) => MEMBER_ROLES.indexOf(b.role) - MEMBER_ROLES.indexOf(a.role))[0];
}

/** Those of a person's groups that have a role in the workspace. */
export async function groupRolesIn(
  { identities, groups }: AccessTransaction,
  workspaceId: number,
  personId: string,
): Promise<GroupRole[]> {
  const all = await groups.named((await identities.ofPerson(personId))?.groups ?? []);
  return all.filter((group) => group.workspaceId === workspaceId);
}

/** Uses up a set-up link or an invitation. */
export async function admit(access: AccessTransaction, person: Person, link: StoredLink, at: Instant): Promise<void> {
  const workspaceId = link.workspaceId as number;
  const role = link.role as MemberRole;
  await access.links.remove(link.id);
  const member = await access.workspaces.findMember(workspaceId, person.id);
  // An older invitation must not demote the admin that set-up has made since.
  if (link.purpose === "invite" && member?.ownRole) return;
  const groups = member ? await groupRolesIn(access, workspaceId, person.id) : [];
  await access.workspaces.putMember(workspaceId, person.id, rolesOf(role, groups), at);
  const entry = { at, actor: actorOf(person), action: "member.joined", target: person.email };
  await access.audit.add(workspaceId, { ...entry, details: { role, invited_by: link.createdBy } });
}

/** Brings a person's roles in all workspaces in line with their stored groups. */
export async function applyGroups(access: AccessTransaction, person: Person, at: Instant): Promise<void> {
  const given = await access.groups.named((await access.identities.ofPerson(person.id))?.groups ?? []);
  const held = await access.workspaces.ofPerson(person.id);
  for (const workspaceId of new Set([...held.map(({ id }) => id), ...given.map((group) => group.workspaceId)]))
    await applyGroupsIn(access, workspaceId, person, { at, actor: actorOf(person) });
}

export async function applyGroupsIn(
  access: AccessTransaction,
  workspaceId: number,
  { id, email }: Person,
  cause: { at: Instant; actor: Actor },
): Promise<void> {
  const was = await access.workspaces.findMember(workspaceId, id);
  const roles = rolesOf(was?.ownRole ?? null, await groupRolesIn(access, workspaceId, id));
  if (roles) await access.workspaces.putMember(workspaceId, id, roles, cause.at);
  else await access.workspaces.removeMember(workspaceId, id);
  if (was?.role === roles?.role) return;
  const invitations = was?.role === "admin" ? await access.links.removeInvitationsBy(workspaceId, id, cause.at) : [];
  for (const change of [changeOf(email, was, roles), ...endedInvitations({ invitations })])
    await access.audit.add(workspaceId, { ...cause, ...change });
}

function changeOf(target: string, was: MemberRoles | undefined, now: MemberRoles | undefined): Required<Change> {
  const group = now?.group ?? was?.group ?? null;
  if (was && now) return { action: "member.role_changed", target, details: { from: was.role, to: now.role, group } };
  return {
    action: now ? "member.joined" : "member.removed",
    target,
    details: { role: (now ?? was)?.role ?? null, group },
  };
}
