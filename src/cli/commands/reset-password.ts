import { callServer } from "../call-server.ts";
import { secondIn } from "../display/times.ts";
import type { ServerFlags } from "../find-server.ts";
import { report } from "../output.ts";

export async function resetPassword(email: string, flags: ServerFlags): Promise<void> {
  const link = await callServer(flags, (client) => client.createResetLink({ email }), { email: "EMAIL" });
  report(flags, link, () => [
    `This link sets a new password for ${link.email}. It works once, until ${secondIn(null, link.expires_at)}:`,
    link.url,
  ]);
}
