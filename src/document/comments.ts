// The comments of a YAML text, and how they follow the fields that they stand at.
import {
  CST,
  type Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  type Node,
  parseDocument,
} from "yaml";

export function hasComments(text: string): boolean {
  return text.includes("#") && [...new Lexer().lex(text)].some((lexeme) => CST.tokenType(lexeme) === "comment");
}

/** A comment whose field or step is not in `target` is left out. */
export function copyComments(text: string, target: Document): void {
  const source = parseDocument(text, { uniqueKeys: false });
  target.commentBefore = source.commentBefore;
  target.comment = source.comment;
  copy(source.contents, target.contents);
}

function copy(from: unknown, to: unknown): void {
  if (!isNode(from) || !isNode(to)) return;
  // The parser gives the comment above a list's first item to the list, but it belongs with the item.
  const [first] = isSeq(from) && !from.flow ? from.items : [];
  if (isNode(first)) first.commentBefore = joined(from.commentBefore, first.commentBefore);
  else to.commentBefore = from.commentBefore;
  to.spaceBefore = from.spaceBefore;

  if (isMap(from) && isMap(to)) {
    const pairs = new Map(from.items.map((pair) => [nameOf(pair.key), pair]));
    for (const { key, value } of to.items) {
      const pair = pairs.get(nameOf(key));
      copy(pair?.key, key);
      copy(pair?.value, value);
    }
  } else if (isSeq(from) && isSeq(to)) {
    for (const [index, item] of matchItems(from.items, to.items).entries()) copy(item, to.items[index]);
    to.flow &&= !to.items.some((item) => isNode(item) && (item.comment || item.commentBefore));
  }
  if (from.comment) copyTrailing(from.comment, from, to);
}

function copyTrailing(comment: string, from: Node, to: Node): void {
  const isBlock = (node: Node): boolean => isCollection(node) && !node.flow && node.items.length > 0;
  if (comment.includes("\n") ? !isBlock(to) : isBlock(to) && !isBlock(from)) {
    to.commentBefore = joined(to.commentBefore, comment);
  } else {
    // After a value that has lost its quotes, `#12` would look like more of it.
    to.comment = comment.replace(/^(?=\S)/, " ");
  }
}

/** For each new item, the old one with its id or value, or else the one in its place if that has no other match. */
function matchItems(old: unknown[], items: unknown[]): unknown[] {
  const named = new Map(old.map((item) => [nameOf(item), item]));
  named.delete(undefined);
  const matches = items.map((item) => named.get(nameOf(item)));
  const taken = new Set(matches);
  return matches.map((match, index) => match ?? (taken.has(old[index]) ? undefined : old[index]));
}

function nameOf(node: unknown): string | undefined {
  const name = isMap(node) ? node.get("id", true) : node;
  return isScalar(name) ? (name.source ?? String(name.value)) : undefined;
}

function joined(...comments: (string | null | undefined)[]): string | undefined {
  return comments.filter(Boolean).join("\n") || undefined;
}
