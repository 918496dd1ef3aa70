// Each counter passes its first argument through, in the form that its place needs, and pays for what is done with it.
import { type ASTNode, type Environment, Optional } from "@marcbachmann/cel-js";
import { ExactNumber } from "../exact-number.ts";
import { equals, isIn } from "./equality.ts";
import { countItems, type Meter } from "./meter.ts";
import { longDigitsOf } from "./numbers.ts";
import { durationMsOf, durationValue, isNull, type Value } from "./values.ts";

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

type Run = (node: ASTNode) => Value;

// Making an error takes as long as hundreds of plain operations.
const ERROR_COST = 500;

export function addCounters(cel: Environment, prefix: string, meter: () => Meter): void {
  const add = (signature: string, count: (run: Run, node: ASTNode, factor: number) => Value): void => {
    cel.registerFunction(`${prefix}_${signature}: dyn`, ({ args }: { args: [ASTNode, ASTNode?] }) => ({
      async: false,
      typeCheck: (checker: Checker, _macro: unknown, context: unknown): CelType => {
        const type = checker.check(args[0], context);
        // Otherwise [1] + trigger.data.list would be taken for a list of integers, whatever the data holds.
        return type.kind === "list" ? checker.getType("list") : type;
      },
      evaluate: (evaluator: Evaluator, _macro: unknown, context: unknown): Value =>
        count((node) => evaluator.run(node, context), args[0], Number(args[1]?.args)),
    }));
  };
  const addPaying = (signature: string, pay: (value: Value, factor: number) => void): void =>
    add(signature, (run, node, factor) => {
      const value = run(node);
      pay(value, factor);
      return normalized(value);
    });

  addPaying("read(ast)", (value) => meter().spendOnItems(value));
  addPaying("compare(ast)", (value) => meter().spendOnContents(value));
  addPaying("search(ast)", (value) => meter().spendOnContents(Array.isArray(value) ? value : null));
  addPaying("loop(ast, ast)", (value, costPerItem) => meter().spend(countItems(value) * costPerItem));

  const asText = (value: Value): Value => {
    meter().spendOnItems(value);
    return value instanceof ExactNumber && value.isInteger ? value.text : value;
  };
  add("text(ast)", (run, node) => asText(run(node)));
  // A list knows its length, so it is not walked.
  add("measure(ast)", (run, node) => {
    const value = run(node);
    return Array.isArray(value) ? value : asText(value);
  });
  // To type(), every number from data is a double.
  add("kind(ast)", (run, node) => {
    const value = run(node);
    return value instanceof ExactNumber ? 0 : value;
  });
  add("key(ast)", (run, node) => {
    const value = run(node);
    return longDigitsOf(value) ?? value;
  });

  // The library checks the types of the comparison that this wraps, and equality.ts decides it.
  add("decide(ast)", (run, node) => {
    const [left, right] = (node.args as ASTNode[]).map(run);
    for (const side of [left, right]) if (side instanceof ExactNumber) meter().spendOnItems(side);
    if (node.op !== "in") return equals(left, right) === (node.op === "==");
    // What cannot be searched is left to the library to refuse.
    return isIn(left, right) ?? run(node);
  });

  // For the places where CEL goes on after an error, even after the meter's own.
  add("attempt(ast)", (run, node) => {
    meter().spend(0);
    try {
      return run(node);
    } catch (error) {
      meter().spend(ERROR_COST);
      throw error;
    }
  });
}

function normalized(value: Value): Value {
  // To ".?", a field that holds null is missing. has() does not come through here.
  if (value instanceof Optional) return isNull(value) ? Optional.none() : value;
  // The library's difference of two timestamps has a form that its own sums and comparisons misread.
  const ms = durationMsOf(value);
  return ms === undefined ? value : durationValue(ms);
}
