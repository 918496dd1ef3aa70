// Readers of single values. They need no schema library, so flags can use them without loading one.
import { formatCount } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { quote, suggest } from "../wording.ts";

export function invalidField(message: string): InvalidValue {
  return new InvalidValue("invalid_field", message);
}

/** Runs a reader that also serves runs, whose codes name a step's failure. In a file, its refusal is a wrong field. */
export function asField<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof InvalidValue ? invalidField(error.message) : error;
  }
}

export function readChoice<Option extends string>(options: readonly Option[], value: unknown): Option {
  const typed = typeof value === "string" ? value.trim().toLowerCase() : undefined;
  const found = options.find((option) => option.toLowerCase() === typed);
  if (found !== undefined) return found;
  throw invalidField(`${quote(value)} is not a choice here. ${suggest(typed ?? "", options)}`);
}

export function readInteger(value: unknown, min: number, max: number, alternative = ""): number {
  const number = typeof value === "string" && /^\d+$/.test(value.trim()) ? Number(value) : value;
  if (typeof number === "number" && Number.isInteger(number) && number >= min && number <= max) return number;
  throw invalidField(`Expected a whole number from ${min} to ${formatCount(max)}${alternative}, not ${quote(value)}.`);
}
