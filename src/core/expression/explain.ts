// The CEL library's errors, in words that name the fix.
import type { ASTNode } from "@marcbachmann/cel-js";
import { InvalidValue } from "../problem.ts";
import { nearest, shorten, suggest } from "../wording.ts";
import { catalogued } from "./catalogue.ts";
import { environment, LOCAL_VARIABLES, OWN_PREFIX, VARIABLES } from "./environment.ts";
import { fieldChain, writeChain } from "./syntax.ts";

export interface CelError extends Error {
  code?: string;
  summary?: string;
  node?: ASTNode;
}

const REWORDINGS: [RegExp, string][] = [
  [/^no such overload: (string . (?:timestamp|duration)|timestamp . string)$/, "$&. Read the text with timestamp()"],
  [/^no such overload: (string \+ (?:int|double)|(?:int|double) \+ string)$/, "$&. Convert with string() or double()"],
  [/^no such overload:/, "These types do not go together:"],
  [/^found no matching overload for/, "The arguments have the wrong number or types:"],
  [/^Unexpected token: EOF/, "It ends too early"],
  [/^Exceeded maxDepth.*/, "It is nested too deeply. Split it with a set step"],
  [/^No such key: index out of bounds, index (\S+).*/, "The list has no item $1"],
  [/^Ternary condition must be bool, got/, 'What comes before "?" must be true or false, not'],
  [/^(\w+)\(\) type error: cannot convert.*/, "The text given to $1() is not such a number"],
];

/** What authors bring from other languages. Each is looked for outside of quotes. */
const HABITS: [RegExp, string][] = [
  [/[=!]==|(?<![=!<>])=(?!=)/, 'Compare with "==" or "!=".'],
  [/(?<![.\w])(and|or|not)\b/i, 'Write "&&", "||" and "!" for and, or and not.'],
  [/(?<!\|)\|(?!\|)/, "There are no filters. Call a function, as in name.upper()."],
  [/\bsteps\.\w+-\w|\bsteps\.\d/, 'Write such an id in brackets, as in steps["my-step"].'],
];

/** Why an expression is refused at publishing. */
export function explainRefusal(error: CelError, source: string, loopNames: string[]): string {
  if (error instanceof InvalidValue) return error.message;
  if (error instanceof RangeError) return "It is nested too deeply. Split it with a set step.";
  const unquoted = source.replace(/"[^"]*"|'[^']*'/g, '""');
  const habit = HABITS.find(([sign]) => sign.test(unquoted))?.[1];
  if (habit) return habit;
  const { code, node } = error;
  if (code === "unknown_variable" && node?.op === "id") {
    const meant = nearest(node.args, [...loopNames, ...VARIABLES, ...LOCAL_VARIABLES.keys()]);
    return `"${node.args}" is not known here. ${suggest(node.args, meant ? [meant] : [...loopNames, ...VARIABLES])}`;
  }
  if (code === "no_matching_overload" && (node?.op === "call" || node?.op === "rcall")) {
    const name = plainWords(node.args[0]);
    const guess = nearest(name, functionNames());
    if (guess !== name) return `There is no function "${name}".${guess ? ` Did you mean "${guess}"?` : ""}`;
  }
  return sentence(error) + rightUse(error);
}

/** For a function that was called with the wrong arguments. */
function rightUse({ code, node, summary = "" }: CelError): string {
  const isCall = code === "no_matching_overload" && (node?.op === "call" || node?.op === "rcall");
  const entry = isCall ? catalogued(plainWords(node.args[0])) : undefined;
  if (entry === undefined) return "";
  const wantsText = entry.topic === "Text" && /\b(int|double)\b/.test(summary);
  return ` Write it as in ${entry.usage}.${wantsText ? " Convert a number with string()." : ""}`;
}

/** Why an expression failed in a run. */
export function explainFailure(error: CelError): string {
  const chain = error.code === "no_such_key" && error.node ? fieldChain(error.node) : undefined;
  if (chain === undefined) return sentence(error) + rightUse(error);
  const parent = writeChain(chain.slice(0, -1));
  const missing = `${writeChain(chain)} is missing.`;
  if (chain.at(-1) === "length") return `${missing} For the length of a list or text, write size(${parent}).`;
  const why = chain[0] === "steps" ? whyStepLacks(chain.slice(2)) : "";
  const optional = writeChain(["", chain.at(-1) as string]).replace(/^./, "$&?");
  return `${missing}${why} If that can happen, test it with has() or write ${parent}${optional}.orValue(…).`;
}

/** Publishing has checked the names of outputs, so a step that lacks one did not come to its usual end. */
function whyStepLacks([output, ...within]: string[]): string {
  if (output === undefined) return " The run did not pass through that step.";
  if (within.length > 0) return "";
  return output === "error" ? " That step did not fail." : " That step timed out or failed, so it has no such output.";
}

/** The same for an expression that reads a secret. Only a missing field can be told without quoting a value. */
export function explainDiscreetly(error: CelError): string {
  const isMissingField = error.code === "no_such_key" && error.node && fieldChain(error.node);
  return isMissingField ? explainFailure(error) : "The reason is not shown, since it could give a secret away.";
}

let knownFunctions: Set<string> | undefined;

function functionNames(): Set<string> {
  knownFunctions ??= new Set(
    environment()
      .getDefinitions()
      .functions.map(({ name }) => plainWords(name))
      .filter((name) => !name.startsWith("_")),
  );
  return knownFunctions;
}

function sentence(error: CelError): string {
  if (error instanceof InvalidValue) return error.message;
  const text = REWORDINGS.reduce(
    (said, [from, to]) => said.replace(from, to),
    plainWords(error.summary ?? error.message),
  );
  // The name of a function keeps its letter case.
  return `${shorten(text, 300).replace(/^[a-z](?![\w.]*\()/, (letter) => letter.toUpperCase())}.`;
}

export function plainWords(text: string): string {
  return text
    .replaceAll(OWN_PREFIX, "")
    .replace(/google\.protobuf\.(\w+)/g, (_whole, name: string) => name.toLowerCase())
    .replace(/dyn<([\w.]+)>/g, "$1");
}
