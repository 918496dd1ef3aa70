import { Composer, type CST, Lexer, type ParsedNode, Parser } from "yaml";
import { LIMITS } from "../core/limits.ts";
import { explainSyntax } from "./advice.ts";
import { Fault } from "./fault.ts";

// The parser's stack also holds the document, and the scalar that it is reading.
const DEEPEST_STACK = LIMITS.depth + 2;

export function tooDeep(offset: number): Fault {
  return new Fault(offset, `This is nested more than ${LIMITS.depth} levels deep. Flatten it.`, "too_deep");
}

/** The syntax tree of a text's one document. Only the first error is thrown, as the rest tend to follow from it. */
export function parseTree(text: string): ParsedNode {
  // The library's check of unique keys takes quadratic time, and its merging would lose positions.
  const composer = new Composer({ schema: "core", resolveKnownTags: false, uniqueKeys: false, merge: false });
  keepFirstErrorOfEachKind(composer);
  let tree: ParsedNode | undefined;
  for (const { contents, errors, warnings, range } of composer.compose(tokensOf(text), true, text.length)) {
    const [error] = [...errors, ...warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")];
    if (error) throw explainSyntax(text, error);
    // A stray `---` at either end makes a document with nothing in it.
    if (contents === null || contents.range[0] === contents.range[1]) continue;
    if (tree) throw new Fault(range[0], "A second document starts here. Put each in a file of its own.");
    tree = contents;
  }
  if (tree === undefined) throw new Fault(0, "The file is empty. It needs YAML or JSON in it.", "empty_file");
  return tree;
}

/** The library has no option for this, and a million errors with their stack traces would fill the memory. */
function keepFirstErrorOfEachKind(composer: Composer): void {
  const handler = composer as unknown as { onError(source: unknown, code: string, ...rest: unknown[]): void };
  const { onError } = handler;
  const seen = new Set<string>();
  handler.onError = (source, code, message, isWarning) => {
    const kind = isWarning ? `warning ${code}` : code;
    if (!seen.has(kind)) onError(source, code, message, isWarning);
    seen.add(kind);
  };
}

/** Stops at deep nesting here, because composing the tree is recursive. */
function* tokensOf(text: string): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      // Each further stray token would cost an error object that nobody sees.
      if (token.type === "error") return;
    }
    if (parser.stack.length > DEEPEST_STACK) throw tooDeep(parser.offset);
  }
  yield* parser.end();
}
