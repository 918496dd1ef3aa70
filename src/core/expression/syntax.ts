import { type ASTNode, serialize } from "@marcbachmann/cel-js";
import { quote } from "../wording.ts";

/** Loops that work out a key for each item. */
export const KEYED_LOOPS = ["group_by", "sort_by"];
const LOOPS = ["all", "exists", "exists_one", "map", "filter", ...KEYED_LOOPS];

export function isLoop(node: ASTNode): boolean {
  return node.op === "rcall" && LOOPS.includes(node.args[0]);
}

export function isBinding(node: ASTNode): boolean {
  return node.op === "rcall" && node.args[0] === "bind";
}

export function isAccess(node: ASTNode): node is Extract<ASTNode, { op: "." | ".?" | "[]" | "[?]" }> {
  return node.op === "." || node.op === ".?" || node.op === "[]" || node.op === "[?]";
}

export function childrenOf(node: ASTNode): ASTNode[] {
  if (node.op === "value" || node.op === "id") return [];
  return [node.args].flat(3).filter((child): child is ASTNode => typeof child === "object");
}

/** As source text. */
export function logicalOperands(node: ASTNode): string[] {
  if (node.op === "!_") return logicalOperands(node.args);
  return node.op === "||" || node.op === "&&" ? node.args.map((operand) => serialize(operand)) : [];
}

export function countNodes(node: ASTNode): number {
  return childrenOf(node).reduce((sum, child) => sum + countNodes(child), 1);
}

export function literalText(node: ASTNode | undefined): string | undefined {
  return node?.op === "value" && typeof node.args === "string" ? node.args : undefined;
}

/** Undefined for anything but a literal, which may be a negative number. */
export function literalValue(node: ASTNode | undefined): unknown {
  if (node?.op !== "-_") return node?.op === "value" ? node.args : undefined;
  const value = literalValue(node.args);
  return typeof value === "number" || typeof value === "bigint" ? -value : undefined;
}

/** For `steps.call["body"].id` this is steps, call, body, id. Anything but such a chain gives undefined. */
export function fieldChain(node: ASTNode): string[] | undefined {
  if (node.op === "id") return [node.args];
  if (!isAccess(node)) return undefined;
  const [parent, key] = node.args;
  const name = typeof key === "string" ? key : literalText(key);
  const chain = name === undefined ? undefined : fieldChain(parent);
  return chain && [...chain, name as string];
}

/** A chain as an author has to write it. */
export function writeChain([variable = "", ...fields]: string[]): string {
  return variable + fields.map((name) => (/^[a-z_]\w*$/i.test(name) ? `.${name}` : `[${quote(name)}]`)).join("");
}

/** The chains of fields that an expression reads from outside itself. */
export function chainsRead(node: ASTNode, local: string[] = []): string[][] {
  const chain = fieldChain(node);
  if (chain) return local.includes(chain[0] as string) ? [] : [chain];
  if (node.op === "rcall" && (isLoop(node) || isBinding(node))) {
    const [, receiver, [variable, ...rest]] = node.args;
    const outside = isBinding(node) ? rest.splice(0, 1) : [receiver];
    const inner = [...local, String(variable?.args)];
    return [...outside.flatMap((each) => chainsRead(each, local)), ...rest.flatMap((each) => chainsRead(each, inner))];
  }
  return childrenOf(node).flatMap((child) => chainsRead(child, local));
}

/** The chains that an expression allows to be missing: with `has()`, `in`, `.?` or `[?]`. */
export function chainsProbed(node: ASTNode): string[][] {
  const chain = chainProbedBy(node);
  return chain ? [chain] : childrenOf(node).flatMap(chainsProbed);
}

function chainProbedBy(node: ASTNode): string[] | undefined {
  if (node.op === "call" && node.args[0] === "has") return node.args[1].map(fieldChain)[0];
  if (node.op !== "in") return isOptional(node) ? fieldChain(node) : undefined;
  const [name, chain] = [literalText(node.args[0]), fieldChain(node.args[1])];
  return name === undefined ? undefined : chain && [...chain, name];
}

function isOptional(node: ASTNode): boolean {
  return isAccess(node) && (node.op.includes("?") || isOptional(node.args[0]));
}
