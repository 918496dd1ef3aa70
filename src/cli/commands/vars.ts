import { shorten } from "../../core/wording.ts";
import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import type { ServerFlags } from "../find-server.ts";
import { readGivenValue, type ValueFlags } from "../given-value.ts";
import { invocation } from "../invocation.ts";
import { report } from "../output.ts";
import { readAllByName } from "../paging.ts";

const LONGEST_VALUE = 200;

export async function listVariables(flags: ServerFlags): Promise<void> {
  const data = await callServer(flags, (client) => readAllByName((query) => client.listVariables(query)));
  report(flags, { data, next_cursor: null }, () =>
    data.length === 0
      ? [`There are no variables yet. To add one: ${invocation()} vars set NAME VALUE`]
      : table(
          data.map(({ name, value }) => [name, shorten(value, LONGEST_VALUE)]),
          ["name", "value"],
        ),
  );
}

export async function setVariable(name: string, given: string | undefined, flags: ValueFlags): Promise<void> {
  const value = await readGivenValue(given, flags, { isHidden: false });
  const variable = await callServer(flags, (client) => client.setVariable(name, { value }));
  report(flags, variable, () => [`Set the variable ${name}.`]);
}

export async function deleteVariable(name: string, flags: ServerFlags): Promise<void> {
  await callServer(flags, (client) => client.deleteVariable(name));
  report(flags, { name, deleted: true }, () => [`Deleted the variable ${name}.`]);
}
