import type { ASTNode, ParseResult } from "@marcbachmann/cel-js";
import { formatCount, LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { parseSignedDuration } from "../time/duration.ts";
import { formatTime } from "../time/format.ts";
import { parseTimestamp, parseWallTime } from "../time/timestamp.ts";
import { findZone } from "../time/zone.ts";
import { nearest, shorten, suggest } from "../wording.ts";
import { compilePattern, environment, OWN_PREFIX, useMeter, VARIABLES, ZONED_METHODS } from "./environment.ts";
import type { Meter } from "./meter.ts";
import { rewrite } from "./rewrite.ts";
import { chainsRead, childrenOf, fieldChain, literalText } from "./syntax.ts";
import type { Value } from "./values.ts";

/** What the expressions of one step see, and the work that they may do. */
export interface Scope {
  variables: Record<string, Value>;
  meter: Meter;
}

interface CelError extends Error {
  code?: string;
  summary?: string;
  node?: ASTNode;
}

/** One CEL expression, checked. Wrong source throws `InvalidValue`. */
export class Expression {
  readonly source: string;
  /** The CEL type of the result, or "dyn" if only the data decides. */
  readonly type: string;
  readonly reads: string[][];
  readonly #run: ParseResult;

  constructor(source: string) {
    this.source = source.trim();
    try {
      if (this.source === "") throw new Error("It is empty. Write an expression such as trigger.data.name");
      if (source.length > LIMITS.expressionCharacters) {
        throw new Error(`It is longer than ${formatCount(LIMITS.expressionCharacters)} characters`);
      }
      const parsed = environment().parse(this.source);
      checkLiteralArguments(parsed.ast);
      this.reads = chainsRead(parsed.ast);
      const rewritten = rewrite(parsed.ast);
      this.#run = rewritten === this.source ? parsed : environment().parse(rewritten);
      const checked = this.#run.check();
      if (!checked.valid) throw checked.error;
      this.type = plainWords(checked.type ?? "dyn");
    } catch (error) {
      throw new InvalidValue("invalid_expression", `${this.shown} is not valid. ${explainRefusal(error as CelError)}`);
    }
  }

  get shown(): string {
    return `{{ ${shorten(this.source.replace(/\s+/g, " "), 120)} }}`;
  }

  evaluate({ variables, meter }: Scope): Value {
    useMeter(meter);
    try {
      const value: Value = this.#run(variables);
      // "||", "&&" and exists() can swallow an error, the meter's too.
      meter.spend(1);
      return value;
    } catch (error) {
      const code = error instanceof InvalidValue ? error.code : "expression_failed";
      throw new InvalidValue(code, `${this.shown} failed. ${explainFailure(error as CelError)}`);
    }
  }
}

const checkPattern = (pattern: string): unknown => formatTime(0, findZone("UTC"), pattern);
const checkLanguage = (language: string): unknown => formatTime(0, findZone("UTC"), "MMMM", language);

const ARGUMENT_CHECKS = new Map<string, ((text: string) => unknown)[]>([
  ["timestamp", [parseTimestamp]],
  ["duration", [parseSignedDuration]],
  ["local_time", [parseWallTime, findZone]],
  ["format_time", [parseTimestamp, findZone, checkPattern, checkLanguage]],
  ["matches", [String, compilePattern]],
  ...ZONED_METHODS.map((name): [string, ((text: string) => unknown)[]] => [name, [String, findZone]]),
]);

/** A misspelt zone or pattern is found at publishing, not weeks later in a run. */
function checkLiteralArguments(node: ASTNode): void {
  const children = childrenOf(node);
  if (node.op === "call" || node.op === "rcall") {
    const [name] = node.args;
    if (name.startsWith(OWN_PREFIX)) throw new Error("Names that start like this are reserved");
    ARGUMENT_CHECKS.get(name)?.forEach((check, index) => {
      const text = literalText(children[index]);
      if (text !== undefined) check(text);
    });
  }
  children.forEach(checkLiteralArguments);
}

function explainRefusal(error: CelError): string {
  const { code, node } = error;
  if (error instanceof RangeError) return "It is nested too deeply.";
  if (code === "unknown_variable" && node?.op === "id") {
    const chain = /steps\.[\w-]+-/.test(node.input.replaceAll(" ", ""))
      ? ' Write an id with a hyphen as steps["my-step"].'
      : "";
    return `"${node.args}" is not known here. ${suggest(node.args, VARIABLES)}${chain}`;
  }
  if (code === "no_matching_overload" && (node?.op === "call" || node?.op === "rcall")) {
    const name = plainWords(node.args[0]);
    const names = environment()
      .getDefinitions()
      .functions.map((each) => plainWords(each.name));
    const guess = nearest(name, names);
    if (guess !== name) return `There is no function "${name}".${guess ? ` Did you mean "${guess}"?` : ""}`;
  }
  return sentence(error);
}

function explainFailure(error: CelError): string {
  const chain = error.code === "no_such_key" && error.node ? fieldChain(error.node) : undefined;
  if (chain === undefined) return sentence(error);
  const optional = `${chain.slice(0, -1).join(".")}.?${chain.at(-1)}.orValue(…)`;
  return `${chain.join(".")} is missing. If it may be, test it with has() or write ${optional}.`;
}

function sentence(error: CelError): string {
  if (error instanceof InvalidValue) return error.message;
  const text = plainWords(error.summary ?? error.message)
    .replace(/^no such overload:/, "These types do not go together:")
    .replace(/^found no matching overload for/, "The arguments have the wrong number or types:")
    .replace(/^Unexpected token: EOF/, "It ends too early");
  return `${text.charAt(0).toUpperCase()}${shorten(text.slice(1), 300)}.`;
}

function plainWords(text: string): string {
  return text
    .replaceAll(OWN_PREFIX, "")
    .replace(/google\.protobuf\.(\w+)/g, (_whole, name: string) => name.toLowerCase())
    .replace(/dyn<([\w.]+)>/g, "$1");
}
