import { ExactNumber } from "../exact-number.ts";
import { InvalidValue } from "../problem.ts";

/** Text is handled in bulk, so this many characters count as one unit of work. */
const CHARACTERS_PER_UNIT = 16;

/** Counts the work that expressions do, and stops them at a limit. It counts the same on every machine. */
export class Meter {
  #limit: number;
  #allowed = 0;
  #spent = 0;
  /** Made once, since a loop that swallows errors meets it for every item that is left. */
  #refusal: InvalidValue | undefined;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get spent(): number {
    return Math.min(this.#spent, this.#limit);
  }

  /** What counts against the run's limit. */
  get charged(): number {
    return Math.max(0, this.spent - this.#allowed);
  }

  /** Raises the limit, for work that grows with a long list. */
  allow(units: number): void {
    this.#limit += units;
    this.#allowed += units;
  }

  spend(units: number): void {
    this.#spent += Math.ceil(units);
    if (this.#spent <= this.#limit) return;
    this.#refusal ??= new InvalidValue(
      "expression_too_costly",
      "The expressions need more work than the limit allows. Use shorter lists, or fewer loops inside loops.",
    );
    throw this.#refusal;
  }

  spendOnText(characters: number): void {
    this.spend(characters / CHARACTERS_PER_UNIT);
  }

  /** Pays for one pass over the value's own items. */
  spendOnItems(value: unknown): void {
    if (typeof value === "string" || value instanceof Uint8Array) this.spendOnText(value.length);
    else if (value instanceof ExactNumber) this.spend(value.text.length);
    else this.spend(countItems(value));
  }

  /** Pays for everything inside the value. A part that occurs twice is paid for twice. */
  spendOnContents(value: unknown): void {
    this.spendOnItems(value);
    for (const item of itemsOf(value)) this.spendOnContents(item);
  }
}

function itemsOf(value: unknown): Iterable<unknown> {
  if (Array.isArray(value)) return value;
  if (value instanceof Map) return value.values();
  return isPlainObject(value) ? Object.values(value) : [];
}

export function countItems(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  if (value instanceof Map) return value.size;
  return isPlainObject(value) ? Object.keys(value).length : 0;
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}
