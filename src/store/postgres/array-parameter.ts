import pg from "pg";
import type { Scalar } from "../sql/statement.ts";

const { INT8, FLOAT8, TEXT } = pg.types.builtins;
const TYPE_IDS = { bigint: INT8, float8: FLOAT8, text: TEXT };
const HEADER_BYTES = 20;
const LENGTH_BYTES = 4;
const NUMBER_BYTES = 8;
const NULL_LENGTH = -1;

export interface ArrayParameter {
  type: keyof typeof TYPE_IDS;
  bytes: Buffer;
}

export function typeOf(values: Scalar[]): ArrayParameter["type"] | undefined {
  const first = values.find((value) => value !== null);
  if (first === undefined) return undefined;
  if (typeof first === "string") return "text";
  return values.every((value) => value === null || Number.isSafeInteger(value)) ? "bigint" : "float8";
}

/**
 * One column of many rows, in the form of PostgreSQL's `array_recv`. The driver would write it as text, and escaping
 * and parsing the JSON in it then takes as long as storing it. Gives nothing if all are null, since no type shows then.
 */
export function arrayParameter(values: Scalar[]): ArrayParameter | undefined {
  const type = typeOf(values);
  if (type === undefined) return undefined;
  const present = values.filter((value) => value !== null);
  let size = HEADER_BYTES + LENGTH_BYTES * values.length;
  for (const value of present) size += typeof value === "string" ? Buffer.byteLength(value) : NUMBER_BYTES;

  const bytes = Buffer.allocUnsafe(size);
  const [dimensions, hasNulls, firstIndex] = [1, Number(present.length < values.length), 1];
  let at = 0;
  for (const word of [dimensions, hasNulls, TYPE_IDS[type], values.length, firstIndex])
    at = bytes.writeInt32BE(word, at);
  for (const value of values) {
    const start = at + LENGTH_BYTES;
    let end = start;
    if (typeof value === "string") end += bytes.write(value, start);
    else if (value !== null)
      end = type === "bigint" ? bytes.writeBigInt64BE(BigInt(value), start) : bytes.writeDoubleBE(value, start);
    bytes.writeInt32BE(value === null ? NULL_LENGTH : end - start, at);
    at = end;
  }
  return { type, bytes };
}
