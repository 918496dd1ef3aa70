// Functions that turn text into the form that another system wants, or read it.
import type { Environment } from "@marcbachmann/cel-js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { type CountryCode, isSupportedCountry, parsePhoneNumberFromString } from "libphonenumber-js/min";
import { isDeeperThan, type Json } from "../json.ts";
import { parseJson } from "../json-text.ts";
import { LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { quote } from "../wording.ts";
import type { Meter } from "./meter.ts";
import { fromJson, type Value } from "./values.ts";

const HASH_COST = 30;
const PHONE_COST = 100;
/** These work through text more slowly than a search or a copy does. */
const CHARACTERS_PER_UNIT = 4;

type Hashable = string | Uint8Array;

export function addConversions(cel: Environment, meter: () => Meter): void {
  const add = (signature: string, baseCost: number, handler: (...args: never[]) => Value): void => {
    const metered = (...args: Hashable[]): Value => {
      meter().spend(args.reduce((cost, { length }) => cost + length / CHARACTERS_PER_UNIT, baseCost));
      return handler(...(args as never[]));
    };
    cel.registerFunction(signature, metered, { async: false });
  };
  add("url_encode(string): string", 0, urlEncode);
  add("parse_json(string): dyn", 0, readJson);
  add("phone(string, string): string", PHONE_COST, phone);
  for (const type of ["string", "bytes"]) {
    add(`sha256(${type}): string`, HASH_COST, (text: Hashable) => bytesToHex(sha256(bytesOf(text))));
    for (const keyType of ["string", "bytes"]) {
      add(`hmac_sha256(${keyType}, ${type}): string`, 2 * HASH_COST, (key: Hashable, text: Hashable) =>
        bytesToHex(hmac(sha256, bytesOf(key), bytesOf(text))),
      );
    }
  }
}

function bytesOf(value: Hashable): Uint8Array {
  return typeof value === "string" ? utf8ToBytes(value) : value;
}

/** Leaves only what RFC 3986 calls unreserved. Signatures need that, and a mail program ends a link at ")". */
function urlEncode(text: string): string {
  return encodeURIComponent(text.toWellFormed()).replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

export function readJson(text: string): Value {
  let json: Json;
  try {
    json = parseJson(text);
  } catch {
    const fix = 'JSON has its names and text in double quotes, as in {"id": 7}.';
    throw new InvalidValue("expression_failed", `${quote(text)} is not JSON. ${fix}`);
  }
  if (!isDeeperThan(json, LIMITS.depth)) return fromJson(json);
  throw new InvalidValue("too_deep", `The JSON is nested more than ${LIMITS.depth} levels deep.`);
}

export function knownCountry(written: string): CountryCode {
  const code = written.trim().toUpperCase();
  if (isSupportedCountry(code)) return code;
  const fix = code === "UK" ? 'Did you mean "GB"?' : 'Use its two letters, such as "US" or "DE".';
  throw new InvalidValue("expression_failed", `${quote(written)} is not a country. ${fix}`);
}

/** A number that has a country code keeps it. */
function phone(text: string, country: string): string {
  const defaultCountry = knownCountry(country);
  // A number copied from a contact often has invisible marks around it.
  const written = text.replace(/\p{Cf}/gu, "").trim();
  const number = parsePhoneNumberFromString(written, { defaultCountry, extract: false });
  // Where national numbers vary in length, one that has lost only its plus would pass for one.
  const withPlus = parsePhoneNumberFromString(`+${written}`, { extract: false });
  if (withPlus?.isValid() && withPlus.country === defaultCountry) return withPlus.number;
  // The library's list of ranges ages, so only the length is held against a number.
  if (number?.isPossible()) return number.number;
  const fix = "It needs its area code, or a + and its country code.";
  throw new InvalidValue("invalid_address", `${quote(text)} is not a phone number in ${defaultCountry}. ${fix}`);
}
