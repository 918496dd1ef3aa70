import type { Dialect, Fragment, Parameter, Template } from "./statement.ts";

/** What statements share that differ only in their values. */
export interface Form {
  text: string;
  /** The text before, between and after the parameters. */
  pieces: string[];
}

/** The templates of a statement, in order, are a path through a tree of these. So no text is built or hashed twice. */
interface CacheNode {
  next: Map<unknown, CacheNode>;
  form: Form | undefined;
}

const PARAMETER = Symbol();

/** Turns a statement into one dialect's text and the values of its parameters. */
export class Compiler {
  readonly #dialect: Dialect;
  readonly #bind: (value: Parameter) => Parameter;
  readonly #cache: CacheNode = { next: new Map(), form: undefined };

  /** `bind` gives a value in the form that the driver takes. */
  constructor(dialect: Dialect, bind: (value: Parameter) => Parameter) {
    this.#dialect = dialect;
    this.#bind = bind;
  }

  compile(statement: Fragment): { form: Form; values: Parameter[] } {
    const values: Parameter[] = [];
    const node = this.#collect(statement, this.#cache, values);
    node.form ??= this.#formOf(statement);
    return { form: node.form, values };
  }

  #collect(fragment: Fragment, from: CacheNode, values: Parameter[]): CacheNode {
    const template = this.#templateOf(fragment);
    let node = childOf(from, template.key);
    for (const value of template.values) {
      if (isFragment(value)) node = this.#collect(value, node, values);
      else {
        node = childOf(node, PARAMETER);
        values.push(this.#bind(value));
      }
    }
    return node;
  }

  #formOf(statement: Fragment): Form {
    const pieces = [""];
    const write = (fragment: Fragment): void => {
      const { strings, values } = this.#templateOf(fragment);
      for (const [index, value] of values.entries()) {
        pieces[pieces.length - 1] += strings[index] as string;
        if (isFragment(value)) write(value);
        else pieces.push("");
      }
      pieces[pieces.length - 1] += strings.at(-1) as string;
    };
    write(statement);
    return { pieces, text: fillIn(pieces, (index) => (this.#dialect === "sqlite" ? "?" : `$${index + 1}`)) };
  }

  #templateOf(fragment: Fragment): Template {
    return "key" in fragment ? fragment : this.#templateOf(fragment[this.#dialect]);
  }
}

/** Joins a form's pieces with the SQL for each parameter. */
export function fillIn(pieces: string[], parameterAt: (index: number) => string): string {
  return pieces.reduce((text, piece, index) => text + parameterAt(index - 1) + piece);
}

function isFragment(value: Parameter | Fragment): value is Fragment {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function childOf(node: CacheNode, key: unknown): CacheNode {
  let child = node.next.get(key);
  if (child === undefined) {
    child = { next: new Map(), form: undefined };
    node.next.set(key, child);
  }
  return child;
}
