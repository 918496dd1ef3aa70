// An automation as a request gives it: the text of its file, or JSON, which has no place for comments.
import type { Written } from "../core/automation/written.ts";
import type { JsonObject } from "../core/json.ts";
import { stringifyJson } from "../core/json-text.ts";
import { formatBytes, LIMITS } from "../core/limits.ts";
import { type Path, refuseAt } from "../core/problem.ts";
import type { Given } from "../engine/automations/drafts.ts";
import type { RunTask } from "./tasks.ts";

/** `at` is its place in the request. */
export async function readGiven(run: RunTask, body: unknown, at: Path = []): Promise<Given> {
  const keepComments = async (definition: JsonObject, earlier: Written[]): Promise<string | null> =>
    earlier.some(({ yaml }) => yaml !== null) ? (await run("keepComments", { definition, earlier })).parse() : null;
  if (typeof body !== "string")
    return { value: body, yamlOf: async (definition, readEarlier) => keepComments(definition, await readEarlier()) };
  if (Buffer.byteLength(body) > LIMITS.automationBytes)
    refuseAt(at, "too_large", `The text is larger than the limit of ${formatBytes(LIMITS.automationBytes)}.`);
  const { value, yaml } = (await run("readText", { text: body, at })).parse();
  // The engine gives a text without a name the one in its address.
  const own = { definition: value as JsonObject, yaml: yaml && body };
  return { value, yamlOf: async (definition) => (definition === value ? yaml : keepComments(definition, [own])) };
}

export async function readAllGiven(run: RunTask, bodies: unknown[]): Promise<Given[]> {
  const all: Given[] = [];
  let size = 0;
  for (const [index, body] of bodies.entries()) {
    const given = await readGiven(run, body, ["automations", index]);
    all.push(given);
    if (typeof body !== "string") continue;
    // Aliases can make a text say far more than the request holds.
    size += stringifyJson(given.value).length;
    if (size > LIMITS.publishBytes) {
      const message = `Together they are larger than ${formatBytes(LIMITS.publishBytes)}. Publish fewer at once.`;
      refuseAt(["automations"], "too_large", message);
    }
  }
  return all;
}
