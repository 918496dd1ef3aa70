import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import { fromNow } from "../display/times.ts";
import type { ServerFlags } from "../find-server.ts";
import { readGivenValue, type ValueFlags } from "../given-value.ts";
import { invocation } from "../invocation.ts";
import { report, warningLines } from "../output.ts";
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
