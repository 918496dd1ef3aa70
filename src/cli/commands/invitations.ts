import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import { secondIn } from "../display/times.ts";
import type { ServerFlags } from "../find-server.ts";
import { report } from "../output.ts";
import { nextPageHint, PAGE_ORIGINS, type PageFlags } from "../paging.ts";

interface InviteFlags extends ServerFlags {
  role: string;
  expiresIn?: string;
}

export async function listInvitations(flags: PageFlags): Promise<void> {
  const { limit, cursor } = flags;
  const page = await callServer(flags, (client) => client.listInvitations({ limit, cursor }), PAGE_ORIGINS);
  report(flags, page, () => {
    if (page.data.length === 0) return ["No invitation is open."];
    const rows = page.data.map((each) => [
      each.id,
      each.email,
      each.role,
      secondIn(null, each.expires_at),
      each.invited_by,
    ]);
    return [...table(rows, ["id", "email", "role", "expires", "by"]), ...nextPageHint(page)];
  });
}

export async function createInvitation(email: string, flags: InviteFlags): Promise<void> {
  const request = { email, role: flags.role, expires_in: flags.expiresIn };
  const origins = { email: "EMAIL", role: "--role", expires_in: "--expires-in" };
  const invitation = await callServer(flags, (client) => client.invite(request), origins);
  report(flags, invitation, () => [
    `Send this link to ${invitation.email}. It works once, until ${secondIn(null, invitation.expires_at)}:`,
    invitation.url,
  ]);
}

export async function revokeInvitation(id: string, flags: ServerFlags): Promise<void> {
  await callServer(flags, (client) => client.revokeInvitation(id));
  report(flags, { id, revoked: true }, () => [`Revoked ${id}.`]);
}
