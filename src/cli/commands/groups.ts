import type { MemberRole } from "../../contract/roles.ts";
import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import type { ServerFlags } from "../find-server.ts";
import { invocation } from "../invocation.ts";
import { report } from "../output.ts";
import type { PageFlags } from "../paging.ts";
import { nextPageHint, PAGE_ORIGINS } from "../paging.ts";

export async function listGroups(flags: PageFlags): Promise<void> {
  const { limit, cursor } = flags;
  const page = await callServer(flags, (client) => client.listGroups({ limit, cursor }), PAGE_ORIGINS);
  report(flags, page, () => {
    if (page.data.length === 0) return [`No group has a role yet. To give one: ${invocation()} groups set NAME ROLE`];
    const rows = page.data.map(({ name, role }) => [name, role]);
    return [...table(rows, ["group", "role"]), ...nextPageHint(page)];
  });
}

export async function setGroup(name: string, role: MemberRole, flags: ServerFlags): Promise<void> {
  const group = await callServer(flags, (client) => client.setGroup(name, { role }), { name: "NAME", role: "ROLE" });
  report(flags, group, () => [`The group ${name} now has the ${group.role} role.`]);
}

export async function deleteGroup(name: string, flags: ServerFlags): Promise<void> {
  await callServer(flags, (client) => client.deleteGroup(name), { name: "NAME" });
  report(flags, { name, deleted: true }, () => [`The group ${name} has no role any more.`]);
}
