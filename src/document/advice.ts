// The library's errors speak of YAML's grammar. These name what the author meant, and the fix.
import type { YAMLError } from "yaml";
import { quote } from "../core/wording.ts";
import { Fault } from "./fault.ts";

const FIELD_AND_VALUE = /^([ ]*(?:- +)*(?:[\w-]+: +)?)(.*)$/;
// A space that YAML takes for a letter, in the indent or after the dash or the name.
const ODD_SPACE = /^ *(?:- *)?(?:[\w-]+:)?[^\S \t\n]/;
// As in `"a" == run.key` or `[urgent] call`. A comma or a bracket would go on with a list around it.
const TEXT_AFTER_CLOSE = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'(?!')|\[[^[\]"']*\]) *[^\s,\]}]/;
// A dash or a question mark before a blank, or text where a block's or a reference's line should end.
const LEADING_SYNTAX = /^(?:[-?] |[>|][+\d-]{0,2} *[^\s+\d-]|[>|] +\S|\*\S+ +\S)/;
// Searching more of a line would be slow, and it was not typed by hand.
const LONGEST_SEARCH = 1000;
const GLUED_COMMENT = /[ \t]*(#[^\s#].*)/y;
// Whole values only, so that text may hold a quotation.
export const CURLY_QUOTED = /^[“„‘][^“”„]*[“”’]$/;

export const CURLY_ADVICE =
  'These are curly quotes, as a word processor makes them. Use plain ones ("), or put plain ones around them.';
export const JSON_COMMENT_ADVICE = "JSON has no comments. Remove this one, or start it with # as in YAML.";
export const NO_VALUE_ADVICE =
  "Between { and }, text with a comma needs quotes, and a field needs a space after its colon.";
export const ODD_SPACE_ADVICE = "This line has a special space, as pasted from a web page. Use plain spaces.";

export function explainSyntax(text: string, { code, message, pos: [offset] }: YAMLError): Fault {
  const { line } = lineAt(text, offset);
  // JSON may have tabs.
  if (code === "TAB_AS_INDENT" || (/^ *\t/.test(line) && !/^\s*[{[]/.test(text))) {
    return new Fault(offset, "YAML is indented with spaces. Replace the tabs.");
  }
  if (/^\s*\/[/*]/.test(line)) return new Fault(offset, JSON_COMMENT_ADVICE);
  if (ODD_SPACE.test(line)) return new Fault(offset, ODD_SPACE_ADVICE);
  if (line.startsWith("```")) return new Fault(offset, "This is Markdown's code fence. Remove the lines with ```.");
  if (code === "BAD_DQ_ESCAPE") {
    return new Fault(offset, `${message}. Between double quotes, write a backslash twice.`);
  }
  if (/^Missing closing .quote/.test(message)) return new Fault(offset, "A quote is not closed by here. Close it.");
  const unquoted = adviseQuotes(text, offset);
  if (unquoted) return unquoted;
  const isAboutLayout =
    /^(BAD_INDENT|BLOCK_AS_IMPLICIT_KEY|MULTILINE_IMPLICIT_KEY)$/.test(code) || /^Implicit/.test(message);
  if (isAboutLayout && !/^Flow/.test(message)) {
    const fix = 'Line up the fields that belong together, and write each as "name: value", with the space.';
    return new Fault(offset, `This line does not fit with those around it. ${fix}`);
  }
  return new Fault(offset, `This is not valid YAML or JSON. ${message.replace(/\.$/, "")}.`);
}

/** The fault, if the line at `offset` holds a value that YAML takes for syntax. */
export function adviseQuotes(text: string, offset: number): Fault | undefined {
  const { start, line } = lineAt(text, offset);
  const [, field = "", rest = ""] = FIELD_AND_VALUE.exec(line) ?? [];
  const value = rest.split(" #", 1).join("").trimEnd();
  const reason = reasonToQuote(value, field.trimEnd().endsWith(":"));
  if (reason) return new Fault(start + field.length, `${reason} Put the value in quotes: ${quote(value)}`);
  const nested = /[:,[] *(?=[^:,[{"']*\{\{|\*[ /]|@)/.exec(value.slice(0, LONGEST_SEARCH));
  if (nested === null || !/^[{[]/.test(value)) return undefined;
  const fix = 'Put it in quotes, as in "{{ trigger.data.name }}" or "*/5 * * * *".';
  return new Fault(start + field.length + nested.index + nested[0].length, `YAML reads this value as syntax. ${fix}`);
}

/**
 * The fault, if the comment after an unquoted value looks like more of it, as in `Order #12` or `channel: #ops`.
 * `5s #why` and `x # why` do not.
 */
export function adviseOfComment(text: string, value: string, end: number): Fault | undefined {
  GLUED_COMMENT.lastIndex = end;
  const [passed, comment] = GLUED_COMMENT.exec(text) ?? [];
  if (passed === undefined || comment === undefined) return undefined;
  const isProse = /^\p{L}/u.test(value) && (value.includes(" ") || /^#\d/.test(comment));
  if (value !== "" && !isProse && !comment.startsWith("#{{")) return undefined;
  const fix = "If it is text, put the value in quotes. If it is a comment, put a space after the #.";
  return new Fault(end + passed.length - comment.length, `YAML drops ${quote(comment)} as a comment. ${fix}`);
}

function reasonToQuote(value: string, followsName: boolean): string | undefined {
  if (value.startsWith("{{")) return "YAML reads {{ as the start of nested fields.";
  if (/^\*(?![\w-])/.test(value)) return "YAML reads a leading * as a reference.";
  if (followsName && TEXT_AFTER_CLOSE.test(value)) return `YAML ends a value where its leading ${value[0]} is closed.`;
  if (/^[@`%!]/.test(value) || (followsName && LEADING_SYNTAX.test(value)))
    return `In YAML, text cannot start with ${value[0]}.`;
  if (followsName && !/^["'{[&*|>]/.test(value) && /:( |$)/.test(value)) {
    return "YAML reads a colon before a space as the start of another field.";
  }
  return undefined;
}

function lineAt(text: string, offset: number): { start: number; line: string } {
  const start = text.slice(0, offset).lastIndexOf("\n") + 1;
  return { start, line: text.slice(start).split("\n", 1).join("") };
}
