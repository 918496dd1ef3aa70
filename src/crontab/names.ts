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

const LONGEST_NAME = 60;

/** As much of a text as can be an automation's name, which may be nothing. */
export function nameFrom(text: string): string {
  const plain = text
    .toLowerCase()
    .replaceAll("ß", "ss")
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "");
  const name = (plain.match(/[a-z\d]+/g) ?? []).join("-");
  return name.length > LONGEST_NAME ? name.slice(0, LONGEST_NAME + 1).replace(/-[^-]*$|.$/, "") : name;
}
