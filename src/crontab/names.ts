/** Hands out each name once, and numbers the repeats. */
export class Names {
  readonly #separator: string;
  readonly #lastNumbers = new Map<string, number>();

  constructor(separator: string) {
    this.#separator = separator;
  }

  claim(wanted: string): string {
    let number = this.#lastNumbers.get(wanted) ?? 1;
    let name = wanted;
    while (this.#lastNumbers.has(name)) name = wanted + this.#separator + ++number;
    this.#lastNumbers.set(name, 1).set(wanted, number);
    return name;
  }
}
