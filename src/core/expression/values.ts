// Converts between JSON and the values that expressions work on.
import { Optional } from "@marcbachmann/cel-js";
import { Duration, UnsignedInt } from "@marcbachmann/cel-js/evaluator";
import { ExactNumber, readNumber } from "../exact-number.ts";
import { isObject, type Json, type JsonObject, mapValues, setOwn } from "../json.ts";
import { stringifyJson } from "../json-text.ts";
import { formatBytes, LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { formatDuration } from "../time/duration.ts";
import { checkedInstant, formatInstant } from "../time/timestamp.ts";
import { DAY, SECOND } from "../time/units.ts";
import { isPlainObject, type Meter } from "./meter.ts";

/** JSON, or a CEL integer, timestamp, duration, map or bytes. */
export type Value = unknown;

// Data at the depth limit must still fit inside a request that wraps it.
const DEEPEST = 2 * LIMITS.depth;
const LONGEST_DURATION_MS = 10_000 * 366 * DAY;

export function durationValue(ms: number): Value {
  const seconds = Math.floor(ms / SECOND);
  return new Duration(seconds, (ms - seconds * SECOND) * 1e6);
}

export function durationMsOf(value: Value): number | undefined {
  if (!(value instanceof Duration)) return undefined;
  const ms = Math.round(Number(value));
  if (Math.abs(ms) <= LONGEST_DURATION_MS) return ms;
  throw new InvalidValue("invalid_duration", "A duration is longer than 10,000 years.");
}

/** Objects become maps, because the library misreads an object with a key called "constructor". */
export function fromJson(json: Json): Value {
  if (Array.isArray(json)) return json.map(fromJson);
  return isObject(json) ? toMap(json, fromJson) : json;
}

function toMap(object: JsonObject, read: (json: Json) => Value): Map<string, Value> {
  const map = new Map<string, Value>();
  for (const key of Object.keys(object)) map.set(key, read(object[key] as Json));
  return map;
}

type Kind = "map" | "int" | "timestamp" | "duration";
type Marker = (kind: Kind, plain: Json, exact: Json) => Json;

/** Instants are written in UTC, durations as in "1h30m" and bytes in base64. */
export function toJson(value: Value, meter: Meter): Json {
  return new Writer(meter, (_kind, plain) => plain).write(value, 0);
}

/** Null writes nothing, and lists and maps are written as JSON. */
export function toText(value: Value, meter: Meter): string {
  const json = typeof value === "string" ? value : toJson(value, meter);
  return typeof json === "string" ? json : json === null ? "" : stringifyJson(json);
}

/** Whether it is null, or what `.?` gives for a field that is missing or null. */
export function isNull(value: Value): boolean {
  return value instanceof Optional ? !value.hasValue() || isNull(value.value()) : value === null;
}

/** JSON that `unpack` turns into the same value, so that a step's output keeps its types while a run waits. */
export function pack(value: Value, meter: Meter): Json {
  return new Writer(meter, (kind, _plain, exact) => ({ [kind]: exact })).write(value, 0);
}

/** Packs what came from outside. It cannot fail. */
export function packJson(json: Json): Json {
  if (Array.isArray(json)) return json.map(packJson);
  return isObject(json) ? { map: mapValues(json, packJson) } : json;
}

/** Whether `packJson(json)` would give `packed`, with its keys in the same order. */
export function isPackedFrom(packed: Json | undefined, json: Json | undefined): boolean {
  if (Array.isArray(json))
    return (
      Array.isArray(packed) &&
      packed.length === json.length &&
      json.every((item, index) => isPackedFrom(packed[index], item))
    );
  if (!isObject(json)) return packed === json;
  if (!isObject(packed) || !isObject(packed.map) || Object.keys(packed).length > 1) return false;
  const { map } = packed;
  const [keys, packedKeys] = [Object.keys(json), Object.keys(map)];
  return (
    keys.length === packedKeys.length &&
    keys.every((key, index) => key === packedKeys[index] && isPackedFrom(map[key], json[key]))
  );
}

export function unpack(json: Json): Value {
  if (Array.isArray(json)) return json.map(unpack);
  if (!isObject(json)) return json;
  if (isObject(json.map)) {
    const map = toMap(json.map, unpack);
    return isObject(json.unreadable) ? withUnreadable(map, json.unreadable) : map;
  }
  if (typeof json.int === "string") return BigInt(json.int);
  return typeof json.timestamp === "number" ? new Date(json.timestamp) : durationValue(json.duration as number);
}

/** The library knows a map by its constructor, so a subclass would not do. */
function withUnreadable(map: Map<string, Value>, { field, code, message }: JsonObject): Map<string, Value> {
  const read = map.get.bind(map);
  map.get = (key) => {
    if (key === field) throw new InvalidValue(String(code), String(message));
    return read(key);
  };
  return map;
}

class Writer {
  readonly #meter: Meter;
  readonly #mark: Marker;

  constructor(meter: Meter, mark: Marker) {
    this.#meter = meter;
    this.#mark = mark;
  }

  write(value: Value, depth: number): Json {
    if (typeof value === "string") {
      this.#meter.spendOnText(value.length);
      return value;
    }
    this.#meter.spend(1);
    if (depth > DEEPEST) throw new InvalidValue("too_deep", `A value is nested more than ${DEEPEST} levels deep.`);
    if (value === null || value === undefined) return null;
    if (typeof value === "boolean" || Number.isFinite(value)) return value as boolean | number;
    if (Array.isArray(value)) return value.map((item) => this.write(item, depth + 1));
    if (value instanceof Map || isPlainObject(value)) {
      const object: JsonObject = {};
      for (const key of value instanceof Map ? value.keys() : Object.keys(value)) {
        const name = String(key);
        const item = value instanceof Map ? value.get(key) : value[name];
        this.#meter.spendOnText(name.length);
        setOwn(object, name, this.write(item, depth + 1));
      }
      return this.#mark("map", object, object);
    }
    if (value instanceof Optional) return this.write(value.hasValue() ? value.value() : null, depth + 1);
    return this.#writeScalar(value);
  }

  #writeScalar(value: Value): Json {
    if (typeof value === "bigint" || value instanceof UnsignedInt) {
      const digits = String(value);
      return this.#mark("int", readNumber(digits), digits);
    }
    if (value instanceof ExactNumber) {
      this.#meter.spendOnText(value.text.length);
      return value;
    }
    if (value instanceof Date) {
      const instant = checkedInstant(value.getTime());
      return this.#mark("timestamp", formatInstant(instant), instant);
    }
    const ms = durationMsOf(value);
    if (ms !== undefined) return this.#mark("duration", formatDuration(ms), ms);
    if (value instanceof Uint8Array) {
      this.#meter.spend(value.length);
      return btoa(Array.from(value, (byte) => String.fromCharCode(byte)).join(""));
    }
    if (typeof value === "number") throw notFinite(value);
    throw new InvalidValue(
      "expression_failed",
      "A type cannot be used as a value. Compare it, as in type(x) == string.",
    );
  }
}

export function notFinite(value: number): InvalidValue {
  return new InvalidValue("expression_failed", `${value}, as from a division by zero, cannot be used as a number.`);
}

export function assertStepValueFits(characters: number): void {
  if (characters <= LIMITS.stepValueCharacters) return;
  const limit = formatBytes(LIMITS.stepValueCharacters);
  throw new InvalidValue("too_large", `The step's values are larger than the limit of ${limit}. Map less data.`);
}
