// link(type, data, label). The step that is being entered gives the address.

import type { ASTNode, Environment } from "@marcbachmann/cel-js";
import type { Json } from "../json.ts";
import { assertWithinLimits } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { shorten } from "../wording.ts";
import type { Meter } from "./meter.ts";
import { childrenOf, literalText } from "./syntax.ts";
import type { Value } from "./values.ts";
import { toJson } from "./values.ts";

/** A call counts as reading this variable, so that the check of variables knows where it may stand. */
export const LINK_CALL = "link()";

export type LinkMaker = (link: { type: string; data: Json; label: string }) => string;

export function addLinkFunction(
  cel: Environment,
  scope: () => { meter: Meter; makeLink: LinkMaker | undefined },
): void {
  const link = (type: string, given: Value, label: string): string => {
    const { meter, makeLink } = scope();
    if (makeLink === undefined) throw new InvalidValue("expression_failed", "Only what a step sends can have a link.");
    const data = toJson(given, meter);
    assertWithinLimits(data, LIMITS.linkDataBytes, "A link's data");
    return makeLink({ type: type.trim(), data, label: checkedLabel(label) });
  };
  cel.registerFunction("link(string, dyn, string): string", link, { async: false });
}

export function checkedLabel(written: string): string {
  const label = written
    .toWellFormed()
    .replace(/\p{Cc}+/gu, " ")
    .trim();
  if (label === "") throw new InvalidValue("invalid_label", 'A link needs a label, as in "Approve the refund".');
  // A label often quotes data, whose length must not keep the message from being sent.
  return shorten(label, LIMITS.linkLabelCharacters);
}

/** For each call, `LINK_CALL` and the event's type. The type is in the source, so that data never chooses it. */
export function linksMade(node: ASTNode): string[][] {
  const inner = childrenOf(node).flatMap(linksMade);
  if (node.op !== "call" || node.args[0] !== "link" || node.args[1].length !== 3) return inner;
  const type = literalText(node.args[1][0]);
  if (type === undefined) throw new Error('Write the type of the event out, as in link("refund.decided", …)');
  return [[LINK_CALL, type.trim()], ...inner];
}

/** The types of the events that some expressions make links for. */
export function linkTypesIn(expressions: { expression: { reads: string[][] } }[]): string[] {
  const chains = expressions.flatMap(({ expression }) => expression.reads);
  return [...new Set(chains.filter(([variable]) => variable === LINK_CALL).map(([, type]) => type as string))];
}
