// Turns another system's post into an event.
import { z } from "zod";
import { checkSourceReferences } from "../automation/references.ts";
import type { Scope } from "../expression/expression.ts";
import { anyValue, condition, expressionsIn, holds, render, text } from "../expression/fields.ts";
import { Meter } from "../expression/meter.ts";
import { fromJson, toJson } from "../expression/values.ts";
import { assertWithinLimits, type Json, type JsonObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { errorAt, InvalidInput, InvalidValue, type Problem } from "../problem.ts";
import { choice, readKey, withRules } from "../schema/fields.ts";
import { validOrThrow } from "../schema/validate.ts";
import { mappedType } from "../steps/emit.ts";
import type { Instant } from "../time/units.ts";
import { type EventContent, readSendableType, resolveKey } from "./event.ts";

const signature = withRules(
  z.strictObject({
    scheme: choice(["standard_webhooks", "hmac_sha256"]),
    secret: z.string().describe("The name of the secret that the sender signs with."),
    header: z
      .string()
      .regex(/^[\w-]+$/, "Write a header's name, as in X-Signature.")
      .optional()
      .describe("For hmac_sha256: the header that holds the body's signature, in hex or base64."),
  }),
  ({ scheme, header }, report) => {
    if (scheme === "hmac_sha256" && header === undefined)
      report(["header"], "Name the header that holds the signature, as in X-Signature.");
    if (scheme === "standard_webhooks" && header !== undefined)
      report(["header"], "This scheme has headers of its own. Remove this.");
  },
);

export const sourceSchema = z.strictObject({
  type: mappedType.describe("The event's type, as in booking.{{ body.action }}."),
  key: text.optional().describe("The event's key."),
  id: text.optional().describe("Tells a post that is sent again from a new one. Default: the webhook-id header."),
  data: anyValue.optional().describe("Default: the whole body."),
  where: condition.optional().describe("Other posts are acknowledged, and make no event."),
  signature: signature.optional(),
});
export type Source = z.output<typeof sourceSchema>;

export interface Post {
  body: Json;
  /** Names are in lower case. */
  headers: JsonObject;
  query: JsonObject;
}

export function readSource(definition: unknown): Source {
  const source = validOrThrow(sourceSchema, definition);
  const problems = checkSourceReferences(expressionsIn(source));
  if (problems.length > 0) throw new InvalidInput(problems);
  return source;
}

/** Null if the post is of no interest. A post that cannot be mapped is refused with every reason. */
export function eventFromPost(source: Source, post: Post, now: Instant): (EventContent & { id: string | null }) | null {
  const variables = {
    body: fromJson(post.body),
    headers: fromJson(post.headers),
    query: fromJson(post.query),
    now: new Date(now),
  };
  const scope: Scope = { variables, meter: new Meter(LIMITS.workPerStep) };
  const problems: Problem[] = [];
  const mapped = <Value>(name: string, resolve: () => Value): Value => {
    try {
      return resolve();
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      problems.push(errorAt([name], error.code, error.message));
      return undefined as Value;
    }
  };
  const { where, key, id, data } = source;
  if (where && mapped("where", () => holds(where, scope)) === false) return null;
  const standardId = post.headers["webhook-id"];
  const event = {
    type: mapped("type", () => readSendableType(source.type.text(scope))),
    key: mapped("key", () => (key ? resolveKey(key, scope) : null)),
    id: mapped("id", () => (id ? resolveKey(id, scope) : standardId ? readKey(standardId) : null)),
    data: mapped("data", () => {
      const value = data === undefined ? post.body : toJson(render(data, scope), scope.meter);
      assertWithinLimits(value, LIMITS.dataBytes, "The event's data");
      return value;
    }),
  };
  if (problems.length > 0) throw new InvalidInput(problems);
  return event;
}
