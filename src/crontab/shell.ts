// Reads a command as cron and then /bin/sh would, as long as it is one program with plain words.
import { formatCount, LIMITS } from "../core/limits.ts";
import { quote } from "../core/wording.ts";
import { unsupported } from "./remarks.ts";

export interface Command {
  words: string[];
  /** Whether output is redirected to anything but /dev/null. */
  savesOutput: boolean;
}

export type LookUp = (variable: string) => string | undefined;

const TOKEN = new RegExp(
  [
    /(?<blank>[ \t]+)/,
    /(?<redirection>(?:(?<![^ \t])\d)?>&[\d-]|(?:(?<![^ \t])\d|&)?>>?[ \t]*(?<target>(?:[^\s;&|<>()`'"]|"[^"`(]*"|'[^']*')+))/,
    /(?<end>(?:[;&][ \t]*)?(?:(?<![^ \t])#.*)?$)/,
    /'(?<single>[^']*)'/,
    /"(?<double>(?:[^"\\]|\\.)*)"/,
    /\\(?<escaped>.)/,
    /\$(?<variable>[A-Za-z_]\w*|\{\w+\})/,
    /(?<plain>[^\s'"\\$`;&|<>()‘’“”–—])/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "suy",
);
const WITHIN_DOUBLE_QUOTES = /\\([$`"\\])|\$([A-Za-z_]\w*|\{\w+\})|`|\$[({\d@*#?$!-]/g;
const COMPUTED = "It has a value that the shell computes. An expression can take its place.";

export function readCommand(written: string, lookUp: LookUp): Command {
  let length = 0;
  const measured = (text: string): string => {
    length += text.length;
    if (length <= LIMITS.commandCharacters) return text;
    throw unsupported(`With its variables it is longer than ${formatCount(LIMITS.commandCharacters)} characters.`);
  };
  const valueOfVariable = (reference: string): string => {
    const name = reference.replace(/[{}]/g, "");
    const value = lookUp(name);
    if (value === undefined) throw unsupported(`Cron or the shell sets ${quote(name)}. Write a value in its place.`);
    return measured(value);
  };
  const expand = (_match: string, escaped?: string, variable?: string): string => {
    if (variable !== undefined) return valueOfVariable(variable);
    if (escaped === undefined) throw unsupported(COMPUTED);
    return escaped;
  };

  const text = withoutPercentEscapes(measured(written));
  const words: string[] = [];
  let savesOutput = false;
  let isInWord = false;
  const append = (part: string): void => {
    words.push(isInWord ? words.pop() + part : part);
    isInWord = true;
  };
  for (let at = 0; ; at = TOKEN.lastIndex) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(text)?.groups;
    if (token === undefined) throw unsupported(whyNotPlain(text.slice(at)));
    if (token.end !== undefined) return { words, savesOutput };
    if (token.target !== undefined && !/^["']?\/dev\/null["']?$/.test(token.target)) savesOutput = true;
    if (token.blank ?? token.redirection) isInWord = false;
    else if (token.double !== undefined) append(token.double.replace(WITHIN_DOUBLE_QUOTES, expand));
    else if (token.variable === undefined) append(token.single ?? token.escaped ?? token.plain ?? "");
    else {
      // Outside quotes, the blanks in a value separate words.
      for (const [index, part] of valueOfVariable(token.variable)
        .split(/[ \t]+/)
        .entries()) {
        if (index > 0) isInWord = false;
        if (part !== "") append(part);
      }
    }
  }
}

/** Cron does this before the shell sees any quote. */
function withoutPercentEscapes(command: string): string {
  return command.replace(/\\.|%/gs, (found) => {
    if (found !== "%") return found === "\\%" ? "%" : found;
    throw unsupported(
      'Cron ends a command at "%", even in quotes, and makes the rest its input. For a plain one, write \\%.',
    );
  });
}

function whyNotPlain(rest: string): string {
  if (/^["']/.test(rest)) return "A quote is not closed.";
  if (/^[$`]/.test(rest)) return COMPUTED;
  if (rest === "\\") return "It ends in a backslash, but cron does not join lines.";
  if (/^[\s‘’“”–—]/.test(rest))
    return "It has a special quote, dash or space, as pasted from a web page. Use plain ones.";
  if (/^&\w/.test(rest)) return 'The shell ends a command at "&". If that is part of the URL, put the URL in quotes.';
  return `It needs a shell for ${quote(/^(&&|\|\||.)/s.exec(rest)?.[0])}.`;
}
