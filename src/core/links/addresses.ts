// The addresses that a step sends. A stored input has placeholders for their tokens, which each attempt fills in.

import type { Json } from "../json.ts";
import { canonicalJson } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import type { Behaviour, Entry, StepContext } from "../steps/step.ts";
import type { Instant } from "../time/units.ts";

/** What using a link does: it makes an event with this type and data. */
export type Link = { type: string; data: Json; label: string };

export const LINK_PATH = "/l/";
export const UNSUBSCRIBE_PATH = "/u/";
export const TOKEN_CHARACTERS = 22;

/** Stands in where a preview has no server to ask. */
export const SAMPLE_PUBLIC_URL = "https://belfry.example.com";
export const NEEDS_PUBLIC_URL =
  "needs the address at which people reach this server. Start the server with --public-url, as in --public-url https://belfry.example.com";

/** What a step's record keeps, so that every attempt sends the same addresses. */
export interface Addresses {
  publicUrl: string;
  links: Link[];
}

export interface LinkAnswer {
  link: Link;
  at: Instant;
  eventId: string;
  /** Nothing took its event. */
  isLate: boolean;
}

/** The real tokens, for an attempt. */
export interface Tokens {
  /** `number` counts a step's different links from 0. */
  link(link: Link, number: number): string;
  unsubscribe: string | undefined;
}

/** It is as long as a token, so that a text message has its real length. No place's encoding changes it. */
function placeholder(name: string): string {
  return name.padStart((TOKEN_CHARACTERS + name.length) / 2, "*").padEnd(TOKEN_CHARACTERS, "*");
}

const UNSUBSCRIBE_PLACEHOLDER = placeholder("unsubscribe");

function linkPlaceholder(number: number): string {
  return placeholder(`link-${number + 1}`);
}

export function placeholdersOf(addresses: Addresses | undefined): string[] {
  return addresses ? [...addresses.links.map((_link, number) => linkPlaceholder(number)), UNSUBSCRIBE_PLACEHOLDER] : [];
}

export function isPlaceholder(token: string): boolean {
  return /^\*+[\w-]+\**$/.test(token);
}

export function unsubscribeUrl(context: StepContext): string {
  return publicUrlOf(context, "A topic") + UNSUBSCRIBE_PATH + (context.tokens?.unsubscribe ?? UNSUBSCRIBE_PLACEHOLDER);
}

/** Lets an action's expressions call link(), and notes the links that they make. */
export function withAddresses(enter: Behaviour["enter"]): Behaviour["enter"] {
  return (context): Entry => {
    const links: Link[] = [];
    const numbers = new Map<string, number>();
    const makeLink = (link: Link): string => {
      // A mail's text and its HTML have the same links.
      const content = canonicalJson(link);
      const number = numbers.get(content) ?? links.push(link) - 1;
      numbers.set(content, number);
      if (number >= LIMITS.linksPerStep)
        throw new InvalidValue("too_many_links", `A step makes at most ${LIMITS.linksPerStep} different links.`);
      return (
        publicUrlOf(context, "A link") + LINK_PATH + (context.tokens?.link(link, number) ?? linkPlaceholder(number))
      );
    };
    const entry = enter({ ...context, makeLink });
    const { publicUrl } = context;
    return entry.kind === "act" && publicUrl !== undefined ? { ...entry, addresses: { publicUrl, links } } : entry;
  };
}

function publicUrlOf({ publicUrl }: StepContext, what: string): string {
  if (publicUrl !== undefined) return publicUrl;
  throw new InvalidValue("no_public_url", `${what} ${NEEDS_PUBLIC_URL}`);
}
