// What the picker offers for a template's blocks: the blocks themselves, and the items of the loops around the caret.
import { findClose, readTag, type Tag } from "../../../../src/core/expression/template-syntax.ts";
import { attempt } from "../written.ts";
import { type Offer, offer, sampleOffers } from "./offers.ts";

const GROUP = "Repeat and choose";

/** `before` is the text up to the caret, and `outer` is what the field can read outside any loop. */
export function offersAt(before: string, outer: Offer[], takesBlocks: boolean): Offer[] {
  const loops = openBlocks(before).filter(({ kind }) => kind === "for");
  const fields = loops.reduce(withItem, outer);
  const isInTag = before.lastIndexOf("{{") > before.lastIndexOf("}}");
  return takesBlocks && !isInTag ? [...fields, ...blockOffers(fields, loops.length)] : fields;
}

function openBlocks(text: string): Tag[] {
  const open: Tag[] = [];
  for (let start = text.indexOf("{{"); start >= 0; ) {
    const close = attempt(() => findClose(text, start + 2));
    if (close === undefined) break;
    const tag = readTag(text.slice(start + 2, close));
    if (tag.kind === "end") open.pop();
    else if (tag.kind === "for" || tag.kind === "if") open.push(tag);
    start = text.indexOf("{{", close + 2);
  }
  return open;
}

function withItem(offers: Offer[], { name = "", source }: Tag): Offer[] {
  // These calls keep the items as they are.
  const list = source.trim().replace(/\.(filter|sort_by|slice|reverse|distinct)\((?!.*\.(map|group_by)\().*/s, "");
  const { sample } = offers.find(({ expression }) => expression === list) ?? {};
  const group = `Each ${name}`;
  return [
    ...sampleOffers(group, [name], Array.isArray(sample) ? sample[0] : undefined).map((each) => ({
      ...each,
      label: `${name} › ${each.label}`,
    })),
    offer(group, [name], name, `One item of ${source.trim()}`),
    ...offers.filter(({ expression }) => expression.split(/[.[]/)[0] !== name),
  ];
}

function blockOffers(fields: Offer[], depth: number): Offer[] {
  const name = depth === 0 ? "row" : `row${depth + 1}`;
  const block = (label: string, expression: string, closing: string[], subject?: string): Offer => ({
    group: GROUP,
    label,
    expression,
    hint: [expression, ...closing].map((tag) => `{{ ${tag} }}`).join(" … "),
    isTime: false,
    closing,
    keywords: `${GROUP} ${expression.split(" ")[0]} ${closing.join(" ")}`,
    ...(subject && { subject }),
  });
  const lists = fields.filter(({ sample }) => Array.isArray(sample));
  return [
    ...lists.map(({ label, expression }) =>
      block(`Repeat for each of ${label}`, `for ${name} in ${expression}`, ["end"]),
    ),
    block("Repeat for each of a list", `for ${name} in list`, ["end"], "list"),
    block("Write only if", "if condition", ["end"], "condition"),
    block("Write one thing or another", "if condition", ["else", "end"], "condition"),
  ];
}
