import type { ParseResult } from "@marcbachmann/cel-js";
import { LRUCache } from "lru-cache";
import { formatCount, LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { placeholderFor } from "../resources/names.ts";
import { shorten } from "../wording.ts";
import { environment, evaluateWith } from "./environment.ts";
import { type CelError, explainDiscreetly, explainFailure, explainRefusal, plainWords } from "./explain.ts";
import type { LinkMaker } from "./link-function.ts";
import { linksMade } from "./link-function.ts";
import { checkLiterals } from "./literal-checks.ts";
import type { Meter } from "./meter.ts";
import { isAboutMissingValue, MissingValue } from "./missing.ts";
import { rewrite, withLoopItems } from "./rewrite.ts";
import { chainsProbed, chainsRead, logicalOperands } from "./syntax.ts";
import { notFinite, type Value } from "./values.ts";

export { MissingValue };

/** What the expressions of one step see, and the work that they may do. */
export interface Scope {
  variables: Record<string, Value>;
  meter: Meter;
  /** The items that a template's loops are at, the outermost first. */
  loopItems?: Value[];
  /** That of the message being written, which formatting functions default to. */
  language?: string | undefined;
  /** Gives the address of a link, in an action. */
  makeLink?: LinkMaker | undefined;
  /** A stored input is being made again, to put its secrets in. A null or empty value that it holds is not refused. */
  isRepeat?: boolean;
  /** Is told what each expression that reads a secret gives. */
  onSecretRead?(expression: Expression, value: Value): void;
}

const COMPILED_CHARACTERS = 100_000;

const compiled = new LRUCache<string, Expression, { source: string; loopNames: string[] }>({
  maxSize: COMPILED_CHARACTERS,
  sizeCalculation: (_expression, key) => key.length + 20,
  memoMethod: (_key, _stale, { context }) => new Expression(context.source, context.loopNames),
});

/** One CEL expression, checked. Wrong source throws `InvalidValue`. */
export class Expression {
  readonly source: string;
  /** The CEL type of the result, or "dyn" if only the data decides. */
  readonly type: string;
  readonly reads: string[][];
  /** What it allows to be missing. */
  readonly probes: string[][];
  /** The names of the secrets that it reads. */
  readonly secrets: string[];
  readonly #run: ParseResult;
  #operands: Expression[] | undefined;

  /** Automations share most of their expressions, and compiling is the larger part of loading one. */
  static of(source: string, loopNames: string[] = []): Expression {
    return compiled.memo(`${loopNames.join()} ${source}`, { context: { source, loopNames } });
  }

  /** `loopNames` are what the loops around it call their items, the outermost first. */
  constructor(source: string, loopNames: string[] = []) {
    this.source = source.trim();
    try {
      if (this.source === "") throw new Error("It is empty. Write an expression such as trigger.data.name");
      if (source.length > LIMITS.expressionCharacters) {
        throw new Error(`It is longer than ${formatCount(LIMITS.expressionCharacters)} characters`);
      }
      const parsed = environment().parse(this.source);
      checkLiterals(parsed.ast);
      this.reads = [...chainsRead(parsed.ast, loopNames), ...linksMade(parsed.ast)];
      this.probes = chainsProbed(parsed.ast);
      this.secrets = secretsIn(this.reads);
      const rewritten = withLoopItems(rewrite(parsed.ast), parsed.ast, loopNames);
      this.#run = rewritten === this.source ? parsed : environment().parse(rewritten);
      const checked = this.#run.check();
      if (!checked.valid) throw checked.error;
      this.type = plainWords(checked.type ?? "dyn");
    } catch (error) {
      const reason = explainRefusal(error as CelError, this.source, loopNames);
      throw new InvalidValue("invalid_expression", `${this.shown} is not valid. ${reason}`);
    }
  }

  /** The two sides of an "||" or "&&" at its top, or what a "!" negates. */
  get operands(): Expression[] {
    this.#operands ??= logicalOperands(environment().parse(this.source).ast).map((source) => Expression.of(source));
    return this.#operands;
  }

  get shown(): string {
    return `{{ ${shorten(this.source.replace(/\s+/g, " "), 120)} }}`;
  }

  /** Where the scope has no secrets, an expression that reads one gives a placeholder. */
  evaluate({ variables, meter, loopItems, language, makeLink, onSecretRead }: Scope): Value {
    const secret = this.secrets[0];
    if (secret !== undefined && variables.secrets === undefined) return placeholderFor(secret);
    evaluateWith({ meter, loopItems, language, makeLink });
    try {
      const value: Value = this.#run(variables);
      // "||", "&&" and exists() can swallow an error, the meter's too.
      meter.spend(1);
      if (typeof value === "number" && !Number.isFinite(value)) throw notFinite(value);
      if (secret !== undefined) onSecretRead?.(this, value);
      return value;
    } catch (error) {
      const Failure = isAboutMissingValue(error as CelError) ? MissingValue : InvalidValue;
      if (secret !== undefined) {
        throw new Failure("expression_failed", `${this.shown} failed. ${explainDiscreetly(error as CelError)}`);
      }
      const code = error instanceof InvalidValue ? error.code : "expression_failed";
      throw new Failure(code, `${this.shown} failed. ${explainFailure(error as CelError)}`);
    }
  }
}

/** Each is named in the source, so that data never chooses which secret is sent. */
function secretsIn(chains: string[][]): string[] {
  const names = chains.filter(([variable]) => variable === "secrets").map(([, name]) => name);
  if (names.includes(undefined)) throw new Error("Name the secret, as in secrets.API_TOKEN");
  return [...new Set(names as string[])];
}
