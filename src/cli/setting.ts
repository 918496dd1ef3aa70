import { errorAt, InvalidValue } from "../core/problem.ts";
import { quote } from "../core/wording.ts";
import { Refused } from "./failure.ts";

/** A value, and the flag or variable that gave it. */
export interface Setting {
  origin: string;
  text: string;
}

/** An empty variable counts as unset, since compose files and CI systems pass those on. */
export function fromVariable(name: string): Setting | undefined {
  const text = process.env[name]?.trim();
  return text ? { origin: name, text } : undefined;
}

/** The flag, or else its variable: BELFRY_DATA_DIR for --data-dir. */
export function fromFlag(flag: string, text: string | undefined): Setting | undefined {
  if (text !== undefined) return { origin: flag, text };
  return fromVariable(`BELFRY_${flag.slice(2).replaceAll("-", "_").toUpperCase()}`);
}

/** Reads a setting with a function that throws `InvalidValue`, and names the origin of what it refuses. */
export function readSetting<Value>(setting: Setting, read: (text: string) => Value): Value;
export function readSetting<Value>(setting: Setting | undefined, read: (text: string) => Value): Value | undefined;
export function readSetting<Value>(setting: Setting | undefined, read: (text: string) => Value): Value | undefined {
  if (setting === undefined) return undefined;
  try {
    return read(setting.text);
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    throw new Refused([{ ...errorAt([], error.code, error.message), flag: setting.origin }]);
  }
}

export function readNumberOf(kind: "version" | "revision", origin: string, text: string): number;
export function readNumberOf(
  kind: "version" | "revision",
  origin: string,
  text: string | undefined,
): number | undefined;
export function readNumberOf(kind: string, origin: string, text: string | undefined): number | undefined {
  return readSetting(text === undefined ? undefined : { origin, text }, (digits) => {
    if (/^[1-9]\d{0,8}$/.test(digits)) return Number(digits);
    throw new InvalidValue("invalid_field", `Expected a ${kind}'s number, as in 3, not ${quote(digits)}.`);
  });
}

/** For text that travels in a header. The message leaves the text out, since it may be a key. */
export function readHeaderText(text: string): string {
  if (/^[!-~][ -~]*$/.test(text)) return text;
  throw new InvalidValue("invalid_field", "Use one line of ASCII letters, digits and punctuation.");
}
