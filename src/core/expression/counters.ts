// Each counter passes its first argument through, and pays for what is done with it.
import type { ASTNode, Environment } from "@marcbachmann/cel-js";
import { countItems, type Meter } from "./meter.ts";
import { durationMsOf, durationValue, type Value } from "./values.ts";

interface CelType {
  kind: string;
}
interface Checker {
  check(node: ASTNode, context: unknown): CelType;
  getType(name: string): CelType;
}
interface Evaluator {
  run(node: ASTNode, context: unknown): Value;
}

// Making an error takes as long as hundreds of plain operations.
const ERROR_COST = 500;

export function addCounters(cel: Environment, prefix: string, meter: () => Meter): void {
  const add = (signature: string, count: (evaluate: () => Value, factor: number) => Value): void => {
    cel.registerFunction(`${prefix}_${signature}: dyn`, ({ args }: { args: [ASTNode, ASTNode?] }) => ({
      async: false,
      typeCheck: (checker: Checker, _macro: unknown, context: unknown): CelType => {
        const type = checker.check(args[0], context);
        // Otherwise [1] + trigger.data.list would be taken for a list of integers, whatever the data holds.
        return type.kind === "list" ? checker.getType("list") : type;
      },
      evaluate: (evaluator: Evaluator, _macro: unknown, context: unknown): Value =>
        count(() => evaluator.run(args[0], context), Number(args[1]?.args)),
    }));
  };
  const addPaying = (signature: string, pay: (value: Value, factor: number) => void): void =>
    add(signature, (evaluate, factor) => {
      const value = evaluate();
      pay(value, factor);
      return normalized(value);
    });

  addPaying("read(ast)", (value) => meter().spendOnItems(value));
  addPaying("compare(ast)", (value) => meter().spendOnContents(value));
  addPaying("search(ast)", (value) => meter().spendOnContents(Array.isArray(value) ? value : null));
  addPaying("loop(ast, ast)", (value, costPerItem) => meter().spend(countItems(value) * costPerItem));

  // For the places where CEL goes on after an error, even after the meter's own.
  add("attempt(ast)", (evaluate) => {
    meter().spend(0);
    try {
      return evaluate();
    } catch (error) {
      meter().spend(ERROR_COST);
      throw error;
    }
  });
}

/** The library's difference of two timestamps has a form that its own sums and comparisons misread. */
function normalized(value: Value): Value {
  const ms = durationMsOf(value);
  return ms === undefined ? value : durationValue(ms);
}
