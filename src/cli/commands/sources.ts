import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import { fromNow } from "../display/times.ts";
import { Refused } from "../failure.ts";
import type { ServerFlags } from "../find-server.ts";
import { invocation } from "../invocation.ts";
import { report, styled, warningLines } from "../output.ts";
import { readAllByName } from "../paging.ts";
import { assertReadable, readSource } from "../source-file.ts";

export async function listSources(flags: ServerFlags): Promise<void> {
  const data = await callServer(flags, (client) => readAllByName((query) => client.listSources(query)));
  report(flags, { data, next_cursor: null }, () => {
    if (data.length === 0)
      return [`There are no webhook sources yet. To add one: ${invocation()} sources set NAME FILE`];
    const rows = data.map((source) => {
      const refusal = source.last_refusal;
      const refused = refusal ? styled("red", `${fromNow(refusal.at)}: ${refusal.message}`) : "";
      return [source.name, source.url, refused];
    });
    return table(rows, ["name", "address", "last refusal"]).concat(data.flatMap(warningLines));
  });
}

export async function setSource(name: string, path: string, flags: ServerFlags): Promise<void> {
  const file = await readSource(path);
  assertReadable([file]);
  try {
    const source = await callServer(flags, (client) => client.saveSource(name, file.value));
    report(flags, source, () => [
      `Stored the webhook source ${name}. Its address:`,
      source.url,
      ...warningLines(source),
    ]);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    // The file has no such field, so unless it wrongly has one, "name" is the argument.
    const isArgument = (at: string): boolean => at === "name" && !Object.hasOwn(Object(file.value), at);
    // The line of the file is left out if a secret's value may stand there for its name.
    const mayLeak = error.findings.some(({ code, path }) => code === "unknown_secret" || path === "secret");
    throw new Refused(
      error.findings.map((each) =>
        isArgument(each.path)
          ? { ...each, flag: "NAME" }
          : { ...file.place(each), ...(mayLeak && { source: undefined }) },
      ),
    );
  }
}

export async function renewSource(name: string, flags: ServerFlags): Promise<void> {
  const source = await callServer(flags, (client) => client.renewSource(name));
  report(flags, source, () => [`The old address of ${name} no longer works. The new one:`, source.url]);
}

export async function deleteSource(name: string, flags: ServerFlags): Promise<void> {
  await callServer(flags, (client) => client.deleteSource(name));
  report(flags, { name, deleted: true }, () => [`Deleted the webhook source ${name}.`]);
}
