// A webhook source, as an admin writes it.

import { z } from "zod";
import { checkSourceReferences } from "../automation/references.ts";
import { mappedOccurrence } from "../event/event.ts";
import type { PlacedExpression } from "../expression/fields.ts";
import { anyValue, condition, expressionsIn, listFieldLike, reportLostBraces, text } from "../expression/fields.ts";
import { errorAt, InvalidInput } from "../problem.ts";
import { choice, readStored, withRules } from "../schema/fields.ts";
import { validOrThrow } from "../schema/validate.ts";
import { mappedType } from "../steps/emit.ts";
import type { Provider } from "./provider.ts";
import { PROVIDER_NAMES, PROVIDERS, providerNamed } from "./providers.ts";

const signature = withRules(
  z.strictObject({
    scheme: choice(["standard_webhooks", "hmac_sha256", "token"]),
    secret: z.string().describe("The name of the secret that the sender signs with, or sends."),
    header: z
      .string()
      .regex(/^[\w-]+$/, "Write a header's name, as in X-Signature.")
      .optional()
      .describe("The header that holds the body's signature, in hex or base64, or the token (default: Authorization)."),
  }),
  ({ scheme, header }, report) => {
    if (scheme === "hmac_sha256" && header === undefined)
      report(["header"], "Name the header that holds the signature, as in X-Signature.");
    if (scheme === "standard_webhooks" && header !== undefined)
      report(["header"], "This scheme has headers of its own. Remove this.");
  },
);

const respond = withRules(
  z.strictObject({
    method: choice(["GET", "HEAD", "POST"]).optional().describe("Default: GET, which answers HEAD too."),
    when: condition.optional().describe("Tells the handshake from other requests."),
    text: text.optional().describe("The answer, as plain text. Default: an empty one."),
    json: anyValue.optional().describe("The answer, as JSON."),
  }),
  ({ method, when, text, json }, report) => {
    if (text !== undefined && json !== undefined) report(["json"], 'Give "text" or "json", not both.');
    if (method === "POST" && when === undefined)
      report(["when"], "Say which posts are the handshake, as in has(body.challenge). Otherwise none makes an event.");
  },
);

export const sourceSchema = withRules(
  z.strictObject({
    provider: choice(PROVIDER_NAMES).optional().describe("Brings its signature, its handshake and default mappings."),
    secret: z.string().optional().describe("With a provider: the name of the secret that checks its signatures."),
    verify_token: z.string().optional().describe("For meta: the name of the secret that holds the verify token."),
    type: mappedType
      .optional()
      .describe("The event's type, as in booking.{{ body.action }}. Needed without a provider."),
    key: text.optional().describe("The event's key."),
    subject: text.optional().describe("Whom the event is about, as in {{ body.customer }}."),
    id: text.optional().describe("Tells a post that is sent again from a new one. Default: the webhook-id header."),
    occurred_at: mappedOccurrence.optional().describe("When it happened, as in {{ body.created_at }}."),
    data: anyValue.optional().describe("Default: the whole body, or the item with `each`."),
    where: condition.optional().describe("Other posts or items are acknowledged, and make no event."),
    each: listFieldLike("body.events")
      .optional()
      .describe("A list. Each item makes an event, whose mappings see it as `item`."),
    respond: respond.optional().describe("The answer to a handshake, which makes no event."),
    signature: signature.optional(),
  }),
  (fields, report) => {
    const has = (name: string): boolean => fields[name] !== undefined;
    if (!has("provider")) {
      if (!has("type")) report(["type"], 'Give the event\'s type, as in booking.{{ body.action }}, or a "provider".');
      if (has("secret")) report(["secret"], 'This goes with "provider". Without one, put it under "signature".');
    } else {
      if (!has("secret")) report(["secret"], "Name the secret that checks this provider's signatures.");
      if (has("signature")) report(["signature"], "A provider has its own way of signing. Remove this.");
    }
    for (const variable of ["body", "item", "headers", "query"])
      for (const name of ["key", "subject"]) reportLostBraces(fields[name], [name], variable, report);
    const needsToken = providerNamed(fields.provider)?.verifyTokenParameter !== undefined;
    if (needsToken && !has("verify_token"))
      report(["verify_token"], "Name a secret that holds the verify token, which is any text that you choose.");
    if (!needsToken && has("verify_token")) report(["verify_token"], 'This goes with "provider: meta". Remove it.');
  },
);
export type Source = z.output<typeof sourceSchema>;

export function providerOf({ provider }: Source): Provider | undefined {
  return provider && PROVIDERS[provider];
}

/** Whether its posts can make several events. */
export function hasItems(source: Source): boolean {
  return source.each !== undefined || providerOf(source)?.items !== undefined;
}

export function readSource(definition: unknown): Source {
  const source = validOrThrow(sourceSchema, definition);
  const { each, respond, ...mappings } = source;
  const problems = [
    ...checkSourceReferences(expressionsIn({ each, respond }), []),
    ...checkSourceReferences(expressionsIn(mappings), hasItems(source) ? ["item"] : []),
  ];
  const readsItem = ({ expression }: PlacedExpression): boolean => expression.reads.some(([name]) => name === "item");
  if (hasItems(source) && source.id && !expressionsIn(source.id).some(readsItem)) {
    const message = "All items would have this id, so only the first would count. Use the item, as in {{ item.id }}.";
    problems.push(errorAt(["id"], "invalid_field", message));
  }
  if (!hasItems(source) && source.id?.literal) {
    const message =
      "All posts would have this id, so only the first would count. Write an expression, as in {{ body.id }}.";
    problems.push(errorAt(["id"], "invalid_field", message));
  }
  if (problems.length > 0) throw new InvalidInput(problems);
  return source;
}

/** Compiles a stored source, without the checks of saving. */
export function loadSource(definition: unknown): Source {
  return readStored("this webhook source", () => validOrThrow(sourceSchema, definition));
}
