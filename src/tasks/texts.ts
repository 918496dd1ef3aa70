// The tasks that read or write an automation's YAML.
import { isSameDefinition, type Written } from "../core/automation/written.ts";
import type { Json, JsonObject } from "../core/json.ts";
import { InvalidInput, nestProblem, type Path } from "../core/problem.ts";
import { differenceOf } from "../document/difference.ts";
import { readDocument, withPositionInWords } from "../document/read.ts";
import { withCommentsOf } from "../document/written.ts";

/** `at` is the text's place in the request. `yaml` is the text to store, if it has comments. */
export function readText({ text, at }: { text: string; at: Path }): { value: Json | undefined; yaml: string | null } {
  const { value, problems } = readDocument(text);
  if (problems.length > 0) throw new InvalidInput(problems.map((each) => nestProblem(at, withPositionInWords(each))));
  return { value, yaml: withCommentsOf(text, value as JsonObject).yaml };
}

/** A definition keeps the comments of the earlier text that says the same, or else those of the first. */
export function keepComments({ definition, earlier }: { definition: JsonObject; earlier: Written[] }): string | null {
  const same = earlier.find((each) => isSameDefinition(each.definition, definition));
  return (same ?? withCommentsOf(earlier[0]?.yaml, definition)).yaml;
}

export function compare({
  before,
  after,
  names,
}: {
  before: Written | undefined;
  after: Written;
  names: [string, string];
}): string {
  return differenceOf(before, after, names);
}
