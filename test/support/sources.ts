// A webhook source in a rig, and what its senders do.

import { createHmac } from "node:crypto";
import { startRig } from "./rig.ts";

export const FORM = { "content-type": "application/x-www-form-urlencoded" };
export const PUBLIC_URL = "https://belfry.example.com";

export const hmac = (secret, text, encoding = "hex", hash = "sha256") =>
  createHmac(hash, secret).update(text).digest(encoding);

/** As Stripe and Calendly sign. */
export function timedSignature(secret, body, now) {
  const seconds = Math.floor(now / 1000);
  return `t=${seconds},v1=${hmac(secret, `${seconds}.${body}`)}`;
}

/** It is called "in", and the secret HOOK has the value `secret`. */
export async function addSource(rig, definition, secret = "a-secret-for-tests") {
  const setSecret = (value) => rig.succeed("PUT", "/v1/secrets/HOOK", { value });
  const save = (changed) => rig.succeed("PUT", "/v1/sources/in", changed);
  await setSecret(secret);
  const source = { rig, secret, save, setSecret, path: (await save(definition)).path };
  return Object.assign(source, {
    send: (method, end = "", body = undefined, headers = {}) =>
      rig.request(method, source.path + end, body, { authorization: "", ...headers }),
    post: (body, headers = {}, end = "") =>
      source.send("POST", end, body, { "content-type": "application/json", ...headers }),
    /** Oldest first. */
    events: async () => (await rig.get("/v1/events?limit=1000")).data.reverse(),
    posts: async () => (await rig.get("/v1/sources/in/posts")).data,
    take: (id) => rig.request("POST", `/v1/sources/in/posts/${id}/take`),
  });
}

export const iso = (seconds) => new Date(seconds * 1000).toISOString();

/** A provider's source in a rig of its own, whose clock stands at `seconds`. */
export async function startProvider(provider, { secret = undefined, seconds = 1_800_000_000, ...more } = {}) {
  const rig = await startRig({ start: iso(seconds), publicUrl: PUBLIC_URL });
  await rig.succeed("PUT", "/v1/secrets/VERIFY", { value: "chosen-text" });
  const own = provider === "meta" ? { verify_token: "VERIFY" } : {};
  return addSource(rig, { provider, secret: "HOOK", ...own, ...more }, secret);
}
