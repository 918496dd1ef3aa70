// Secrets for Standard Webhooks signatures.
import { isObject, type JsonObject } from "../json.ts";
import { providerNamed } from "../sources/providers.ts";
import { standardWebhooks } from "../sources/schemes.ts";
import { quote } from "../wording.ts";

/** A short password often passes for base64, so without its prefix a key must have the standard's 24 bytes. */
const FORM = /^(whsec_(?=.)|(?=.{32}))([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

/** Never repeats the value. One that cannot be decrypted is another fault, and is told where it is used. */
export function signingWarning(name: string, value: string | undefined): string | undefined {
  if (value === undefined || FORM.test(value)) return undefined;
  return `The secret ${quote(name)} is not "whsec_" and a key in base64, as Standard Webhooks signatures need. Copy it whole from the other side, or make one with: echo "whsec_$(openssl rand -base64 32)"`;
}

/** Of a webhook source. Its other schemes take any text as the secret. */
export function signingSecretOf({ provider, secret, signature }: JsonObject): string | undefined {
  if (providerNamed(provider)?.scheme === standardWebhooks) return String(secret);
  return isObject(signature) && signature.scheme === "standard_webhooks" ? String(signature.secret) : undefined;
}
