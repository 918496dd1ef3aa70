import type { Expression, Scope } from "./expression.ts";
import type { Template } from "./template.ts";
import { assertStepValueFits, toText } from "./values.ts";

export interface Mapped {
  /** Its place in the outline's text. */
  at: number;
  text: string;
  expression: Expression;
}

/**
 * A template's result with one letter in place of each mapped value. A format's structure is read from that text,
 * so only the author decides it. The values are then put in from start to end, each encoded for its place.
 */
export class Outline {
  readonly text: string;
  readonly #mapped: Mapped[] = [];
  #position = 0;
  #taken = 0;

  constructor(template: Template, scope: Scope) {
    let size = 0;
    this.text = template.text(scope, (value, { at, expression }) => {
      const text = toText(value, scope.meter);
      size += text.length;
      assertStepValueFits(size);
      scope.meter.spendOnText(text.length);
      this.#mapped.push({ at, text, expression });
      return "x";
    });
  }

  /** Whether `take(end)` would meet a value. */
  hasValueBefore(end: number): boolean {
    return (this.#mapped[this.#taken]?.at ?? end) < end;
  }

  /** The text from where the last call ended up to `end`, with its values. */
  take(end: number, encode: (mapped: Mapped) => string): string {
    let taken = "";
    while (this.hasValueBefore(end)) {
      const mapped = this.#mapped[this.#taken++] as Mapped;
      taken += this.text.slice(this.#position, mapped.at) + encode(mapped);
      this.#position = mapped.at + 1;
    }
    taken += this.text.slice(this.#position, end);
    this.#position = end;
    return taken;
  }
}
