import { allPages } from "../../client/all-pages.ts";
import type { BelfryClient } from "../../client/client.ts";
import type { MemberRole } from "../../contract/roles.ts";
import { quote } from "../../core/wording.ts";
import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import { secondIn } from "../display/times.ts";
import { Failure } from "../failure.ts";
import type { ServerFlags } from "../find-server.ts";
import { invocation } from "../invocation.ts";
import { report } from "../output.ts";
import { nextPageHint, PAGE_ORIGINS, type PageFlags } from "../paging.ts";

export async function listMembers(flags: PageFlags): Promise<void> {
  const { limit, cursor } = flags;
  const page = await callServer(flags, (client) => client.listMembers({ limit, cursor }), PAGE_ORIGINS);
  report(flags, page, () => {
    if (page.data.length === 0)
      return [`There are no members yet. To add one: ${invocation()} invitations create EMAIL --role ROLE`];
    const rows = page.data.map(({ email, name, role, group, joined_at }) => [
      email,
      name,
      group === null ? role : `${role}, by the group ${group}`,
      secondIn(null, joined_at),
    ]);
    return [...table(rows, ["email", "name", "role", "joined"]), ...nextPageHint(page)];
  });
}

export async function setRole(email: string, role: MemberRole, flags: ServerFlags): Promise<void> {
  const member = await callServer(flags, async (client) => client.changeRole(await idOf(client, email), { role }), {
    role: "ROLE",
  });
  report(flags, member, () => [`${member.email} now has the ${member.role} role.`]);
}

export async function removeMember(email: string, flags: ServerFlags): Promise<void> {
  await callServer(flags, async (client) => client.removeMember(await idOf(client, email)));
  report(flags, { email, removed: true }, () => [`Removed ${email}. Keys that they created still work.`]);
}

async function idOf(client: BelfryClient, email: string): Promise<string> {
  const members = await allPages((query) => client.listMembers(query));
  const member = members.find((each) => each.email === email.trim().toLowerCase());
  if (member) return member.id;
  throw new Failure(
    "member_not_found",
    `There is no member ${quote(email)}. To see them all: ${invocation()} members list`,
  );
}
