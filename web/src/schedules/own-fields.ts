// The form shows a key's whole schedule. Only what sets it apart is stored, so that later defaults still reach the rest.
import type { JsonObject } from "../../../src/core/json.ts";
import { canonicalJson } from "../../../src/core/json.ts";
import { refuseAt } from "../../../src/core/problem.ts";
import { PATTERN_FIELDS } from "../../../src/core/schedule/pattern-fields.ts";

/** What a key has to say to be rid of a default. */
const TURNED_OFF: JsonObject = { except: {}, dst: {}, jitter: "0s", missed: "skip", overlap: "skip", grace: "60s" };

/** `former` are the key's own fields from before the edit. They stay its own even where they equal the default. */
export function ownFieldsOf(
  defaults: JsonObject,
  { type: _type, ...edited }: JsonObject,
  former: JsonObject,
): JsonObject {
  const differs = (name: string): boolean =>
    canonicalJson(edited[name] ?? null) !== canonicalJson(defaults[name] ?? null);
  const hasOwnPattern =
    "repeat" in former ||
    "cron" in former ||
    differs("repeat") ||
    PATTERN_FIELDS.some((name) => name in defaults && !(name in edited));
  const isOwn = (name: string): boolean =>
    name in former || differs(name) || (hasOwnPattern && PATTERN_FIELDS.includes(name));
  const own = Object.fromEntries(Object.entries(edited).filter(([name]) => isOwn(name)));
  for (const name of Object.keys(defaults)) {
    if (name in edited || PATTERN_FIELDS.includes(name)) continue;
    own[name] =
      TURNED_OFF[name] ??
      refuseAt(
        ["trigger", name],
        "invalid_field",
        `The automation's own "${name}" holds unless the key has another. Fill it in.`,
      );
  }
  return own;
}
