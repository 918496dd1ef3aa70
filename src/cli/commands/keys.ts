import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import { fromNow, secondIn } from "../display/times.ts";
import type { ServerFlags } from "../find-server.ts";
import { invocation } from "../invocation.ts";
import { report } from "../output.ts";
import { nextPageHint, PAGE_ORIGINS, type PageFlags } from "../paging.ts";

interface KeyFlags extends ServerFlags {
  role: string;
  expiresAt?: string;
  expiresIn?: string;
}

export async function listKeys(flags: PageFlags): Promise<void> {
  const { limit, cursor } = flags;
  const page = await callServer(flags, (client) => client.listKeys({ limit, cursor }), PAGE_ORIGINS);
  report(flags, page, () => {
    if (page.data.length === 0)
      return [`There are no keys yet. To add one: ${invocation()} keys create NAME --role ROLE`];
    const rows = page.data.map((key) => [
      key.id,
      key.name,
      key.role,
      key.hint,
      secondIn(null, key.created_at),
      key.created_by,
      key.last_used_at ? fromNow(key.last_used_at) : "never",
      key.expires_at ? fromNow(key.expires_at) : "never",
    ]);
    return [
      ...table(rows, ["id", "name", "role", "ending", "created", "by", "last used", "expires"]),
      ...nextPageHint(page),
    ];
  });
}

export async function createKey(name: string, flags: KeyFlags): Promise<void> {
  const origins = { name: "NAME", role: "--role", expires_at: "--expires-at", expires_in: "--expires-in" };
  const request = { name, role: flags.role, expires_at: flags.expiresAt, expires_in: flags.expiresIn };
  const key = await callServer(flags, (client) => client.createKey(request), origins);
  const until = key.expires_at ? `, until ${secondIn(null, key.expires_at)}` : "";
  report(flags, key, () => [
    `Created ${key.id}, with the ${key.role} role${until}. The key is shown only this once:`,
    key.key,
  ]);
}

export async function revokeKey(id: string, flags: ServerFlags): Promise<void> {
  await callServer(flags, (client) => client.revokeKey(id));
  report(flags, { id, revoked: true }, () => [`Revoked ${id}.`]);
}
