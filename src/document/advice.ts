// The library's errors speak of YAML's grammar. These name what the author meant, and the fix.
import type { YAMLError } from "yaml";
import { quote } from "../core/wording.ts";
import { Fault } from "./fault.ts";

const FIELD_AND_VALUE = /^([ ]*(?:- +)*(?:[\w-]+: +)?)(.*)$/;
// A space that YAML takes for a letter, in the indent or after the dash or the name.
const ODD_SPACE = /^ *(?:- *)?(?:[\w-]+:)?[^\S \t\n]/;

export const ODD_SPACE_ADVICE = "This line has a special space, as pasted from a web page. Use plain spaces.";

export function explainSyntax(text: string, { code, message, pos: [offset] }: YAMLError): Fault {
  if (code === "TAB_AS_INDENT") return new Fault(offset, "YAML is indented with spaces. Replace the tabs.");
  const { line } = lineAt(text, offset);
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
  const nested = /[:,[] *(?=\{\{|\*[ /]|@)/.exec(value);
  if (nested === null || !/^[{[]/.test(value)) return undefined;
  const fix = 'Put it in quotes, as in "{{ trigger.data.name }}" or "*/5 * * * *".';
  return new Fault(start + field.length + nested.index + nested[0].length, `YAML reads this value as syntax. ${fix}`);
}

function reasonToQuote(value: string, followsName: boolean): string | undefined {
  if (value.startsWith("{{")) return "YAML reads {{ as the start of nested fields.";
  if (/^\*(?![\w-])/.test(value)) return "YAML reads a leading * as a reference.";
  if (/^[@`%!]/.test(value)) return `In YAML, text cannot start with ${value[0]}.`;
  if (followsName && !/^["'{[&*|>]/.test(value) && /:( |$)/.test(value)) {
    return "YAML reads a colon before a space as the start of another field.";
  }
  return undefined;
}

function lineAt(text: string, offset: number): { start: number; line: string } {
  const start = text.slice(0, offset).lastIndexOf("\n") + 1;
  return { start, line: text.slice(start).split("\n", 1).join("") };
}
