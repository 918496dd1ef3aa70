import { Document, Scalar, type ScalarTag, visit } from "yaml";
import { ExactNumber } from "../core/exact-number.ts";
import { CURLY_QUOTED } from "./advice.ts";
import { copyComments } from "./comments.ts";
import { escapeControls } from "./controls.ts";
import { NOT_JSON } from "./convert.ts";

const LONGEST_INLINE_LIST = 60;

// A double of unsafe size takes an exponent, since digits alone would be read as an exact number.
const LARGE_NUMBER: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  test: /^-?\d(\.\d+)?e\+\d+$/,
  identify: (value) =>
    value instanceof ExactNumber || (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER),
  resolve: Number,
  stringify: ({ value }) => (value instanceof ExactNumber ? value.text : (value as number).toExponential()),
};

/**
 * Writes JSON as a person would write it in YAML. `readDocument` gives the same value back. `commented` is
 * an earlier text, whose comments are kept.
 */
export function toYaml(value: unknown, commented?: string | null): string {
  const document = new Document(value, {
    aliasDuplicateObjects: false,
    // Quotes what older parsers would misread, such as `no` and `09:00`.
    compat: "yaml-1.1",
    customTags: (tags) => [LARGE_NUMBER, ...tags],
  });
  visit(document, {
    Scalar(role, node) {
      if (typeof node.value === "string") node.type = styleOf(node.value, role === "key" || node === document.contents);
    },
    Seq(_role, node) {
      const isWord = (item: unknown): boolean => item instanceof Scalar && /^[\w.-]+$/.test(String(item.value));
      node.flow = node.items.every(isWord) && node.items.join(", ").length <= LONGEST_INLINE_LIST;
    },
  });
  if (commented) copyComments(commented, document);
  const text = document.toString({
    lineWidth: 0,
    singleQuote: false,
    doubleQuotedAsJSON: true,
    flowCollectionPadding: false,
  });
  // Any control character that is left stands between double quotes, where an escape means the same.
  return text.split("\n").map(escapeControls).join("\n");
}

/** A plain scalar is a wish: the library adds quotes wherever YAML needs them. */
function styleOf(text: string, needsOneLine: boolean): Scalar.Type {
  const lines = text.replace(/\n$/, "").split("\n");
  const isTidy = text.isWellFormed() && lines.every((line) => line === escapeControls(line).trimEnd());
  if (!isTidy || NOT_JSON.test(text) || CURLY_QUOTED.test(text) || !/^\S/.test(text)) return Scalar.QUOTE_DOUBLE;
  if (text.includes("\n")) return needsOneLine || lines.at(-1) === "" ? Scalar.QUOTE_DOUBLE : Scalar.BLOCK_LITERAL;
  return /\{\{|^(<<$|\/[/*]|---|\.\.\.)/.test(text) ? Scalar.QUOTE_DOUBLE : Scalar.PLAIN;
}
