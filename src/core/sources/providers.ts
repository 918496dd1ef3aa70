import type { Provider } from "./provider.ts";
import { bird } from "./providers/bird.ts";
import { calendly } from "./providers/calendly.ts";
import { github } from "./providers/github.ts";
import { meta } from "./providers/meta.ts";
import { sendgrid } from "./providers/sendgrid.ts";
import { shopify } from "./providers/shopify.ts";
import { slack } from "./providers/slack.ts";
import { stripe } from "./providers/stripe.ts";
import { svix } from "./providers/svix.ts";
import { twilio } from "./providers/twilio.ts";

export const PROVIDERS = { stripe, calendly, github, shopify, slack, meta, twilio, sendgrid, svix, bird };
export type ProviderName = keyof typeof PROVIDERS;
export const PROVIDER_NAMES = Object.keys(PROVIDERS) as ProviderName[];

/** For a name as it is written in a definition, where letter case makes no difference. */
export function providerNamed(name: unknown): Provider | undefined {
  const found = PROVIDER_NAMES.find((each) => each === String(name).trim().toLowerCase());
  return found && PROVIDERS[found];
}

/** The first provider in whose format a post with these headers is signed. */
export function recogniseProvider(headers: Record<string, string>): ProviderName | undefined {
  const has = (name: string): boolean => Object.hasOwn(headers, name.toLowerCase());
  return PROVIDER_NAMES.find((name) => {
    const { scheme, ownHeader } = PROVIDERS[name];
    return scheme.headers.some(has) && (ownHeader === undefined || has(ownHeader));
  });
}
