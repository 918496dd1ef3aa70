// An action's output, as later expressions read it.
import { packJson, unpack, type Value } from "../expression/values.ts";
import { isObject, type Json, type JsonObject } from "../json.ts";

/** A body that could not be read fails whatever reads it, since null in its place would pass for an empty one. */
export function packOutput(output: Json): Json {
  const packed = packJson(output);
  if (!isObject(output) || !isObject(output.body_error)) return packed;
  return { ...(packed as JsonObject), unreadable: { field: "body", ...output.body_error } };
}

export function outputValue(output: Json): Value {
  return unpack(packOutput(output));
}
