import { Document, Scalar, type ScalarTag, visit } from "yaml";
import { CURLY_QUOTED } from "./advice.ts";
import { escapeControls } from "./controls.ts";
import { NOT_JSON } from "./convert.ts";

const LONGEST_INLINE_LIST = 60;

// The reader keeps an integer of unsafe size as text, so a number of that size takes an exponent.
const LARGE_NUMBER: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  test: /^-?\d(\.\d+)?e\+\d+$/,
  identify: (value) => typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER,
  resolve: Number,
  stringify: ({ value }) => (value as number).toExponential(),
};

/** Writes JSON as a person would write it in YAML. `readDocument` gives the same value back. */
export function toYaml(value: unknown): string {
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
