import type { RekeyView } from "../../contract/resources.ts";
import { plural } from "../../core/wording.ts";
import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import { fromNow } from "../display/times.ts";
import type { ServerFlags } from "../find-server.ts";
import { readGivenValue, type ValueFlags } from "../given-value.ts";
import { invocation } from "../invocation.ts";
import { print, report, warningLines } from "../output.ts";
import { readAllByName } from "../paging.ts";

export async function listSecrets(flags: ServerFlags): Promise<void> {
  const data = await callServer(flags, (client) => readAllByName((query) => client.listSecrets(query)));
  report(flags, { data, next_cursor: null }, () =>
    data.length === 0
      ? [`There are no secrets yet. To add one: ${invocation()} secrets set NAME`]
      : table(
          data.map(({ name, updated_at }) => [name, fromNow(updated_at)]),
          ["name", "changed"],
        ),
  );
}

export async function setSecret(name: string, given: string | undefined, flags: ValueFlags): Promise<void> {
  const value = await readGivenValue(given, flags, { isHidden: true });
  const secret = await callServer(flags, (client) => client.setSecret(name, { value }));
  report(flags, secret, () => [`Stored the secret ${name}.`, ...warningLines(secret)]);
}

export async function deleteSecret(name: string, flags: ServerFlags): Promise<void> {
  await callServer(flags, (client) => client.deleteSecret(name));
  report(flags, { name, deleted: true }, () => [`Deleted the secret ${name}.`]);
}

export async function rekey(flags: ServerFlags): Promise<void> {
  const advance = (): Promise<RekeyView> => callServer(flags, (client) => client.rekeySecrets());
  let progress = await advance();
  while (!progress.done) {
    if (!flags.json) print([`${plural(progress.reencrypted, "value")} so far.`], process.stderr);
    progress = await advance();
  }
  const { reencrypted, unreadable } = progress;
  const warning = `Neither key opens ${plural(unreadable, "value")}, as before. Enter any secret or connection that fails again.`;
  report(flags, progress, () => [
    reencrypted > 0 ? `Encrypted ${plural(reencrypted, "value")} with the new key.` : "Everything uses the new key.",
    ...warningLines({ warning: unreadable > 0 ? warning : null }),
    "The old key can go: remove BELFRY_OLD_SECRET_KEY from every node. Keep a copy while you keep backups from before now.",
  ]);
}
