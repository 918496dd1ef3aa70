import type { ASTNode, ParseResult } from "@marcbachmann/cel-js";
import { LRUCache } from "lru-cache";
import { formatCount, LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { placeholderFor } from "../resources/names.ts";
import { parseSignedDuration } from "../time/duration.ts";
import { formatTime } from "../time/format.ts";
import { parseTimestamp, parseWallTime } from "../time/timestamp.ts";
import { findZone } from "../time/zone.ts";
import { shorten } from "../wording.ts";
import { chargeTo, environment, OWN_PREFIX, ZONED_METHODS } from "./environment.ts";
import { type CelError, explainDiscreetly, explainFailure, explainRefusal, plainWords } from "./explain.ts";
import type { Meter } from "./meter.ts";
import { checkPattern } from "./pattern.ts";
import { rewrite } from "./rewrite.ts";
import { chainsRead, childrenOf, literalText } from "./syntax.ts";
import { notFinite, type Value } from "./values.ts";

/** What the expressions of one step see, and the work that they may do. */
export interface Scope {
  variables: Record<string, Value>;
  meter: Meter;
  /** Is told what each expression that reads a secret gives. */
  onSecretRead?(expression: Expression, value: Value): void;
}

const COMPILED_CHARACTERS = 100_000;

const compiled = new LRUCache<string, Expression>({
  maxSize: COMPILED_CHARACTERS,
  sizeCalculation: (_expression, source) => source.length + 20,
  memoMethod: (source) => new Expression(source),
});

/** One CEL expression, checked. Wrong source throws `InvalidValue`. */
export class Expression {
  readonly source: string;
  /** The CEL type of the result, or "dyn" if only the data decides. */
  readonly type: string;
  readonly reads: string[][];
  /** The names of the secrets that it reads. */
  readonly secrets: string[];
  readonly #run: ParseResult;

  /** Automations share most of their expressions, and compiling is the larger part of loading one. */
  static of(source: string): Expression {
    return compiled.memo(source);
  }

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
      this.secrets = secretsIn(this.reads);
      const rewritten = rewrite(parsed.ast);
      this.#run = rewritten === this.source ? parsed : environment().parse(rewritten);
      const checked = this.#run.check();
      if (!checked.valid) throw checked.error;
      this.type = plainWords(checked.type ?? "dyn");
    } catch (error) {
      const reason = explainRefusal(error as CelError, this.source);
      throw new InvalidValue("invalid_expression", `${this.shown} is not valid. ${reason}`);
    }
  }

  get shown(): string {
    return `{{ ${shorten(this.source.replace(/\s+/g, " "), 120)} }}`;
  }

  /** Where the scope has no secrets, an expression that reads one gives a placeholder. */
  evaluate({ variables, meter, onSecretRead }: Scope): Value {
    const secret = this.secrets[0];
    if (secret !== undefined && variables.secrets === undefined) return placeholderFor(secret);
    chargeTo(meter);
    try {
      const value: Value = this.#run(variables);
      // "||", "&&" and exists() can swallow an error, the meter's too.
      meter.spend(1);
      if (typeof value === "number" && !Number.isFinite(value)) throw notFinite(value);
      if (secret !== undefined) onSecretRead?.(this, value);
      return value;
    } catch (error) {
      if (secret !== undefined) {
        throw new InvalidValue("expression_failed", `${this.shown} failed. ${explainDiscreetly(error as CelError)}`);
      }
      const code = error instanceof InvalidValue ? error.code : "expression_failed";
      throw new InvalidValue(code, `${this.shown} failed. ${explainFailure(error as CelError)}`);
    }
  }
}

/** Each is named in the source, so that data never chooses which secret is sent. */
function secretsIn(chains: string[][]): string[] {
  const names = chains.filter(([variable]) => variable === "secrets").map(([, name]) => name);
  if (names.includes(undefined)) throw new Error("Name the secret, as in secrets.API_TOKEN");
  return [...new Set(names as string[])];
}

const checkTimePattern = (pattern: string): unknown => formatTime(0, findZone("UTC"), pattern);
const checkLanguage = (language: string): unknown => formatTime(0, findZone("UTC"), "MMMM", language);

const ARGUMENT_CHECKS = new Map<string, ((text: string) => unknown)[]>([
  ["timestamp", [parseTimestamp]],
  ["duration", [parseSignedDuration]],
  ["local_time", [parseWallTime, findZone]],
  ["format_time", [parseTimestamp, findZone, checkTimePattern, checkLanguage]],
  ["matches", [String, checkPattern]],
  ...ZONED_METHODS.map((name): [string, ((text: string) => unknown)[]] => [name, [String, findZone]]),
]);

// The library would leave these out of a map without a word.
const DROPPED_KEYS = new Set<string | undefined>(["__proto__", "constructor", "prototype"]);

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
  const dropped = node.op === "map" && node.args.map(([key]) => literalText(key)).find((key) => DROPPED_KEYS.has(key));
  if (dropped) throw new Error(`A map written in an expression cannot have the key "${dropped}". Write it as YAML`);
  children.forEach(checkLiteralArguments);
}
