// The ways of signing that several senders share. A scheme only reads what a post claims, and the API checks that.
import type { Json, JsonObject } from "../json.ts";
import type { Post } from "./post.ts";

export interface SignedPost {
  headers: Record<string, string>;
  query: JsonObject;
  /** The first of these that it has. Refuses the post if it has none. */
  header(...names: string[]): string;
  /** The addresses at which the sender may have reached this server. */
  urls: string[];
  /** Parses the body, which most schemes need not do for a stranger. */
  fields(): Json;
}

export interface Claim {
  /** Default: hmac-sha256. */
  algorithm?: "hmac-sha256" | "hmac-sha1" | "ecdsa-sha256";
  /** The secret is "whsec_" and a key in base64. Otherwise its text is the key. */
  hasEncodedKey?: true;
  /** One that holds is enough. */
  signatures: string[];
  encoding: "hex" | "base64";
  /** What is signed: the body after a prefix, or else one of some texts. */
  signed: { prefix: string } | { texts: string[]; bodySha256?: string };
  /** In seconds since 1970. If it is given, it must be near the time at which the post came. */
  timestamp?: string;
}

export interface Scheme {
  /** Any of these marks a post as signed in this way. */
  headers: string[];
  read(post: SignedPost): Claim;
}

function after(mark: string, parts: string[]): string[] {
  return parts.flatMap((part) => (part.startsWith(mark) ? [part.slice(mark.length)] : []));
}

/** The body's HMAC, as hex or base64, with or without "sha256=". */
export function bodyHmac(...headers: string[]): Scheme {
  return {
    headers,
    read(post): Claim {
      const signature = post.header(...headers).replace(/^sha256=/i, "");
      const encoding = /^[\da-f]{64}$/i.test(signature) ? "hex" : "base64";
      return { signatures: [signature], encoding, signed: { prefix: "" } };
    },
  };
}

/** As in "t=1700000000,v1=…". There are several v1 while a secret rotates. */
export function timedHmac(header: string): Scheme {
  return {
    headers: [header],
    read(post): Claim {
      const parts = post
        .header(header)
        .split(",")
        .map((part) => part.trim());
      const [timestamp = ""] = after("t=", parts);
      return { signatures: after("v1=", parts), encoding: "hex", signed: { prefix: `${timestamp}.` }, timestamp };
    },
  };
}

export const standardWebhooks: Scheme = {
  headers: ["webhook-signature", "svix-signature"],
  read(post): Claim {
    const part = (name: string): string => post.header(`webhook-${name}`, `svix-${name}`);
    const [id, timestamp] = [part("id"), part("timestamp")];
    const signatures = after("v1,", part("signature").split(" "));
    return {
      hasEncodedKey: true,
      signatures,
      encoding: "base64",
      signed: { prefix: `${id}.${timestamp}.` },
      timestamp,
    };
  },
};

export function standardIdOf({ headers }: Post): string | undefined {
  return headers["webhook-id"] || headers["svix-id"] || undefined;
}
