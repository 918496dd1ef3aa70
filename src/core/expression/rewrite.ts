// The CEL library has no limit on work, and its functions cannot be replaced. So an expression is
// written out again with Belfry's functions in their place, and with a counter around every value
// that an operation has to walk.
import type { ASTNode } from "@marcbachmann/cel-js";
import { ExactNumber, readNumber } from "../exact-number.ts";
import { OWN_PREFIX, REPLACED_FUNCTIONS, ZONED_METHODS } from "./environment.ts";
import { longDigitsOf } from "./numbers.ts";
import { chainsRead, countNodes, isAccess, isBinding, isLoop, KEYED_LOOPS } from "./syntax.ts";
import { TEXT_FUNCTIONS } from "./text-functions.ts";

const LOOP_OVERHEAD = 4;
/** Their cost does not depend on the length of the list that they are given. */
const MEASURING_FUNCTIONS = ["size", "slice"];

type Counter = "read" | "text" | "measure" | "kind" | "compare" | "search" | "attempt";

export function rewrite(node: ASTNode): string {
  switch (node.op) {
    case "value":
      return rewriteLiteral(node.input.slice(node.start, node.end), node.args);
    case "id":
      return node.args;
    case ".":
    case ".?":
      return `${rewrite(node.args[0])}${node.op}${node.args[1]}`;
    case "[]":
    case "[?]":
      return `${rewrite(node.args[0])}${node.op.slice(0, -1)}${rewriteKey(node.args[1])}]`;
    case "list":
      return `[${node.args.map(rewrite).join(", ")}]`;
    case "map":
      return `{${node.args.map(([key, value]) => `${counted("read", key)}: ${rewrite(value)}`).join(", ")}}`;
    case "call":
      return rewriteCall(...node.args);
    case "rcall":
      return rewriteMethod(node);
    case "!_":
    case "-_":
      return `(${node.op[0]}${rewrite(node.args)})`;
    case "?:":
      // The library refuses branches of two types, such as 0.5 and 0, or a text and null.
      return `(${rewrite(node.args[0])} ? dyn(${rewrite(node.args[1])}) : ${rewrite(node.args[2])})`;
    case "||":
    case "&&":
      return `(${counted("attempt", node.args[0])} ${node.op} ${rewrite(node.args[1])})`;
    case "in":
      return `${OWN_PREFIX}_decide(${counted("read", node.args[0])} in ${counted("search", node.args[1])})`;
    default: {
      const isEquality = node.op === "==" || node.op === "!=";
      // Comparing with a literal is quick however large the other side is.
      const isQuick = isEquality && node.args.some((side) => side.op === "value");
      const sides = node.args.map((side) => (isQuick ? rewrite(side) : counted(isEquality ? "compare" : "read", side)));
      return `${isEquality ? `${OWN_PREFIX}_decide` : ""}(${sides.join(` ${node.op} `)})`;
    }
  }
}

/** The library would round a long decimal. */
function rewriteLiteral(source: string, value: unknown): string {
  if (typeof value !== "number") return source;
  const number = readNumber(source.replace(/^0+(?=\d)/, ""));
  return number instanceof ExactNumber ? `${OWN_PREFIX}_number("${number}")` : source;
}

/** The keys of data are text, and a long whole number stands for its digits. */
function rewriteKey(node: ASTNode): string {
  const isPlain = node.op === "value" && longDigitsOf(node.args) === undefined;
  return isPlain ? rewrite(node) : `${OWN_PREFIX}_key(${rewrite(node)})`;
}

function argumentOf(name: string, node: ASTNode): string {
  if (MEASURING_FUNCTIONS.includes(name)) return counted("measure", node);
  return counted(name === "type" ? "kind" : TEXT_FUNCTIONS.includes(name) ? "text" : "read", node);
}

function counted(counter: Counter, node: ASTNode): string {
  const isSmall = node.op === "value" && node.end - node.start < 64;
  return isSmall ? rewrite(node) : `${OWN_PREFIX}_${counter}(${rewrite(node)})`;
}

function rewriteCall(name: string, args: ASTNode[]): string {
  if (name === "has") return rewriteHas(args);
  if (KEYED_LOOPS.includes(name)) throw wrongKeyedLoop(name);
  const prefix = REPLACED_FUNCTIONS.includes(name) ? OWN_PREFIX : "";
  return `${prefix}${name}(${args.map((arg) => argumentOf(name, arg)).join(", ")})`;
}

/** The library's own has() takes no index, and fails when a field on the way to the last is missing. */
function rewriteHas([field, ...others]: ASTNode[]): string {
  if (field !== undefined && others.length === 0 && isAccess(field)) return `${optionalAccess(field)}.hasValue()`;
  throw new Error("has() takes one field, as in has(trigger.data.name)");
}

function optionalAccess(node: ASTNode): string {
  if (!isAccess(node)) return `dyn(${rewrite(node)})`;
  const [parent, key] = node.args;
  return optionalAccess(parent) + (typeof key === "string" ? `.?${key}` : `[?${rewriteKey(key)}]`);
}

function rewriteMethod(node: Extract<ASTNode, { op: "rcall" }>): string {
  const [name, receiver, args] = node.args;
  if (KEYED_LOOPS.includes(name)) return rewriteKeyedLoop(name, receiver, args);
  if (isLoop(node) || isBinding(node)) {
    const costPerItem = args.reduce((sum, arg) => sum + countNodes(arg), LOOP_OVERHEAD);
    const subject = isLoop(node) ? `${OWN_PREFIX}_loop(${rewrite(receiver)}, ${costPerItem})` : rewrite(receiver);
    const swallowsErrors = name === "all" || name === "exists";
    const written = args.map((arg, index) => (swallowsErrors && index > 0 ? counted("attempt", arg) : rewrite(arg)));
    return `${subject}.${name}(${written.join(", ")})`;
  }
  const subject = argumentOf(name, receiver);
  if (name === "getDayOfYear" && args.length === 0) return `${subject}.${OWN_PREFIX}${name}("UTC")`;
  const isReplaced = REPLACED_FUNCTIONS.includes(name) || (ZONED_METHODS.includes(name) && args.length === 1);
  return `${subject}.${isReplaced ? OWN_PREFIX : ""}${name}(${args.map((arg) => argumentOf(name, arg)).join(", ")})`;
}

/** The library's map() pairs each item with its key, and the function takes the pairs. */
function rewriteKeyedLoop(name: string, list: ASTNode, [variable, key, ...others]: ASTNode[]): string {
  if (variable?.op !== "id" || key === undefined || others.length > 0) throw wrongKeyedLoop(name);
  const items = `${OWN_PREFIX}_loop(${rewrite(list)}, ${countNodes(key) + 1})`;
  return `${items}.map(${variable.args}, [${variable.args}, ${rewrite(key)}]).${OWN_PREFIX}${name}()`;
}

function wrongKeyedLoop(name: string): Error {
  return new Error(`${name}() takes a name for the item and then its key, as in list.${name}(x, x.id)`);
}

/** Gives a rewritten expression those items of a template's loops that it reads. An inner name hides an outer one. */
export function withLoopItems(rewritten: string, node: ASTNode, names: string[]): string {
  if (names.length === 0) return rewritten;
  return [...new Set(chainsRead(node).map(([name]) => name as string))]
    .filter((name) => names.includes(name))
    .reduce((inner, name) => `cel.bind(${name}, ${OWN_PREFIX}_item(${names.lastIndexOf(name)}), ${inner})`, rewritten);
}
