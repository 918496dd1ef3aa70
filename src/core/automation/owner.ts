import { field } from "../schema/fields.ts";
import { invalidField } from "../schema/readers.ts";
import { quote } from "../wording.ts";

const OWNER = /^\w[\w./-]{0,99}$/;

/** Names a deploy, and is often its repository's name. */
export const ownerName = field({ type: "string", pattern: OWNER.source }, (value): string => {
  if (typeof value === "string" && OWNER.test(value)) return value;
  throw invalidField(
    `${quote(value)} is not an owner's name. Use up to 100 letters, digits and the signs _ . / -, as in "acme/shop".`,
  );
});
