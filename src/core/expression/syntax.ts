import type { ASTNode } from "@marcbachmann/cel-js";
import { quote } from "../wording.ts";

const LOOPS = ["all", "exists", "exists_one", "map", "filter"];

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

export function countNodes(node: ASTNode): number {
  return childrenOf(node).reduce((sum, child) => sum + countNodes(child), 1);
}

export function literalText(node: ASTNode | undefined): string | undefined {
  return node?.op === "value" && typeof node.args === "string" ? node.args : undefined;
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
