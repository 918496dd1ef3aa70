import type { JsonObject } from "../../core/json.ts";
import { signingSecretOf, signingWarning } from "../../core/resources/signing-secret.ts";
import { providerNamed } from "../../core/sources/providers.ts";
import { quote } from "../../core/wording.ts";
import { NO_PUBLIC_KEY, publicKeyOf } from "./signatures.ts";
/** Why a secret will not do for a source's signatures, if so. Never repeats the value. */
export function secretWarning(definition: JsonObject, name: string, value: string | undefined): string | undefined {
  if (signingSecretOf(definition) === name) return signingWarning(name, value);
  const needsKey = providerNamed(definition.provider)?.hasPublicKey && definition.secret === name;
  return needsKey && value !== undefined && !publicKeyOf(value)
    ? `The secret ${quote(name)} ${NO_PUBLIC_KEY}`
    : undefined;
}
