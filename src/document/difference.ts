import { createTwoFilesPatch } from "diff";
import { toYaml } from "./write.ts";

// Finding the shortest difference takes time that grows with its square.
const MOST_EDITS = 2000;

/** With `yaml`, its comments are compared too. */
export interface Compared {
  definition: unknown;
  yaml?: string | null;
}

/** A unified diff of two definitions, both written as YAML in one layout. Empty if they read the same. */
export function differenceOf(
  before: Compared | undefined,
  after: Compared,
  names: [before: string, after: string],
): string {
  const [old, fresh] = [before ? toYaml(before.definition, before.yaml) : "", toYaml(after.definition, after.yaml)];
  if (old === fresh) return "";
  const patch = createTwoFilesPatch(...names, old, fresh, undefined, undefined, {
    context: 3,
    maxEditLength: MOST_EDITS,
  });
  if (patch !== undefined) return patch.slice(patch.indexOf("---"));
  const [removed, added] = [old, fresh].map((text) => text.split("\n").slice(0, -1)) as [string[], string[]];
  const range = ({ length }: string[]): string => `${Math.min(length, 1)},${length}`;
  const heading = [`--- ${names[0]}`, `+++ ${names[1]}`, `@@ -${range(removed)} +${range(added)} @@`];
  return [...heading, ...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`), ""].join("\n");
}
