// Reads a template's source into text, expressions and blocks.
import { LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { quote, shorten } from "../wording.ts";
import { expectType } from "./condition.ts";
import { OWN_PREFIX, VARIABLES } from "./environment.ts";
import { Expression } from "./expression.ts";

export type Part = string | Expression | Loop | Choice;

export interface Loop {
  list: Expression;
  body: Part[];
}

/** The first branch whose condition holds is written. An `else` has none. */
export interface Choice {
  branches: { condition: Expression | undefined; body: Part[] }[];
}

/** What stands between `{{` and `}}`. `source` is its expression, which ends it. */
export interface Tag {
  kind: "value" | "for" | "if" | "else if" | "else" | "end";
  source: string;
  /** What a loop calls its item. */
  name?: string;
}

interface OpenBlock {
  shown: string;
  /** Missing for a loop. */
  choice?: Choice;
  hasElse?: boolean;
  outerParts: Part[];
  outerNames: string[];
}

const MOST_FAULTS = 10;
const LOOP_HEAD = /^\s*for\s+([A-Za-z_]\w*)\s+in\b/;
const KEYWORD = /^\s*(?:(if|else\s+if)\b|(else|end)\s*$)/;
const TAKEN_NAMES = [...VARIABLES, "secrets", "cel", "optional", "end", "true", "false", "null"];
const REST_OF_LINE = /[ \t]*(\r?\n|$)/y;
const HABITS: [RegExp, string][] = [
  [/^\s*(for\b|#?each\s)/, "Write a loop as {{ for row in trigger.data.rows }} … {{ end }}."],
  [/^\s*(end\s*(for|if)|\/\w+)\s*$/, "Every block ends with {{ end }}."],
  [/^\s*(elif|elsif|elseif|else|#if)\b/, "Write {{ if … }}, {{ else if … }} or {{ else }}."],
];

/** No expression can begin with one of the keywords, so none is taken for a block. */
export function readTag(inner: string): Tag {
  const loop = LOOP_HEAD.exec(inner);
  if (loop) return { kind: "for", name: loop[1] as string, source: inner.slice(loop[0].length) };
  const [head = "", opening, alone] = KEYWORD.exec(inner) ?? [];
  const kind = (opening?.replace(/\s+/, " ") ?? alone ?? "value") as Tag["kind"];
  return { kind, source: inner.slice(head.length) };
}

export function parseTemplate(source: string): Part[] {
  if (!source.includes("{{")) return source === "" ? [] : [source];
  const parser = new Parser();
  let position = 0;
  for (let open = source.indexOf("{{"); open >= 0; open = source.indexOf("{{", position)) {
    const close = findClose(source, open + 2);
    const inner = source.slice(open + 2, close);
    const tag = readTag(inner);
    const [start, end] = (tag.kind !== "value" && ownLine(source, open, close + 2)) || [open, close + 2];
    parser.addText(source.slice(position, start));
    parser.addTag(tag, `{{ ${shorten(inner.trim().replace(/\s+/g, " "), 120)} }}`);
    position = end;
  }
  parser.addText(source.slice(position));
  return parser.finish();
}

/** The line of a tag that is alone on it. It is left out, so that a loop puts no empty rows into a table. */
function ownLine(source: string, open: number, after: number): [start: number, end: number] | undefined {
  let start = open;
  while (source[start - 1] === " " || source[start - 1] === "\t") start--;
  REST_OF_LINE.lastIndex = after;
  const isAlone = (start === 0 || source[start - 1] === "\n") && REST_OF_LINE.test(source);
  return isAlone ? [start, REST_OF_LINE.lastIndex] : undefined;
}

/** It goes on after a wrong expression, so that one fault hides no other. */
class Parser {
  readonly #faults: string[] = [];
  readonly #open: OpenBlock[] = [];
  #parts: Part[] = [];
  /** Of the items of the loops that are open, the outermost first. */
  #names: string[] = [];

  addText(text: string): void {
    if (text !== "") this.#parts.push(text);
  }

  addTag({ kind, source, name = "" }: Tag, shown: string): void {
    if (kind === "value") this.#addValue(source, shown);
    else if (kind === "for") this.#openLoop(name, source, shown);
    else if (kind === "end") this.#close();
    else {
      if (kind === "if") this.#enter({ branches: [] }, shown);
      this.#addBranch(kind === "else" ? undefined : source, shown);
    }
  }

  finish(): Part[] {
    for (const { shown } of this.#open) this.#faults.push(`${shown} is never closed. Add {{ end }} where it ends.`);
    if (this.#faults.length > 0) this.#refuse();
    return this.#parts;
  }

  #addValue(source: string, shown: string): void {
    const advice = HABITS.find(([sign]) => sign.test(source))?.[1];
    const expression = this.#compile(
      () => Expression.of(source, this.#names),
      advice && `${shown} is not valid. ${advice}`,
    );
    // What follows a misspelt block would only give false faults.
    if (expression === undefined && advice) this.#refuse();
    this.#parts.push(expression as Expression);
  }

  #openLoop(name: string, source: string, shown: string): void {
    const loop: Loop = { list: this.#head(source, "list", shown), body: [] };
    const refusal = `${shown} is not valid. ${quote(name)} has a meaning already. Give the item another name, such as row.`;
    if (TAKEN_NAMES.includes(name) || name.startsWith(OWN_PREFIX)) this.#refuse(refusal);
    if (!this.#compile(() => Expression.of(name, [name]), refusal)) this.#refuse();
    this.#enter(loop, shown);
    this.#parts = loop.body;
    this.#names = [...this.#names, name];
  }

  #addBranch(source: string | undefined, shown: string): void {
    const block = this.#open.at(-1);
    if (block?.choice === undefined) this.#refuse(`${shown} belongs directly between {{ if … }} and its {{ end }}.`);
    if (block.hasElse) this.#refuse(`${shown} comes after {{ else }}, which must be the last branch.`);
    block.hasElse = source === undefined;
    this.#parts = [];
    const condition = source === undefined ? undefined : this.#head(source, "bool", shown);
    block.choice.branches.push({ condition, body: this.#parts });
  }

  #enter(block: Loop | Choice, shown: string): void {
    if (this.#open.length === LIMITS.blockDepth) this.#refuse(`Blocks are nested more than ${LIMITS.blockDepth} deep.`);
    this.#parts.push(block);
    const outer = { outerParts: this.#parts, outerNames: this.#names };
    this.#open.push({ shown, ...outer, ...("branches" in block && { choice: block }) });
  }

  #close(): void {
    const block = this.#open.pop();
    if (block === undefined) this.#refuse("{{ end }} has no {{ for … }} or {{ if … }} before it. Remove it.");
    this.#parts = block.outerParts;
    this.#names = block.outerNames;
  }

  #head(source: string, type: "bool" | "list", shown: string): Expression {
    const expression = this.#compile(() => expectType(Expression.of(source, this.#names), type));
    // The stored text is made without secrets, and must have the shape of the one that is sent.
    if (expression?.secrets.length) this.#refuse(`${shown} reads a secret, which a block cannot depend on. Use vars.`);
    return expression as Expression;
  }

  #compile(compile: () => Expression, refusal?: string): Expression | undefined {
    try {
      return compile();
    } catch (error) {
      if (this.#faults.push(refusal ?? (error as InvalidValue).message) >= MOST_FAULTS) this.#refuse();
      return undefined;
    }
  }

  #refuse(...last: string[]): never {
    throw new InvalidValue("invalid_expression", [...this.#faults, ...last].join(" "));
  }
}

/** An expression may itself hold "}}", in a string or where two maps end. */
export function findClose(source: string, start: number): number {
  let depth = 0;
  for (let index = start; index < source.length; index++) {
    const character = source[index];
    if (character === '"' || character === "'") index = endOfString(source, index);
    else if (character === "{") depth++;
    else if (character === "}" && depth > 0) depth--;
    else if (source.startsWith("}}", index)) return index;
  }
  const fix = 'Close every quote and end it with "}}". For two plain braces, write {{ "{{" }}.';
  throw new InvalidValue("invalid_expression", `The expression ${quote(source.slice(start - 2))} never ends. ${fix}`);
}

function endOfString(source: string, start: number): number {
  const mark = source.charAt(start);
  const delimiter = source.startsWith(mark.repeat(3), start) ? mark.repeat(3) : mark;
  const isRaw = /r/i.test(source.charAt(start - 1));
  let index = start + delimiter.length;
  while (index < source.length && !source.startsWith(delimiter, index)) {
    index += source[index] === "\\" && !isRaw ? 2 : 1;
  }
  return index + delimiter.length - 1;
}
