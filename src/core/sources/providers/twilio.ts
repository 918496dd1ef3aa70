import type { Json, JsonObject } from "../../json.ts";
import { isObject } from "../../json.ts";
import type { DefaultEvent, Provider } from "../provider.ts";
import type { Claim } from "../schemes.ts";
import { digestOf, firstText, joinedId } from "../values.ts";

/** These report their own status. A transcription also names its recording, and so comes first. */
const CALL_PARTS = ["Transcription", "Recording"];

export const twilio: Provider = {
  label: "Twilio",
  secretHint: "The account's auth token.",
  scheme: {
    headers: ["X-Twilio-Signature"],
    read(post): Claim {
      const signatures = [post.header("X-Twilio-Signature")];
      const isSha256 = /algorithm\s*=\s*HMAC_SHA256/i.test(post.headers["x-twilio-webhooks-signature-settings"] ?? "");
      // For JSON, Twilio puts the body's digest in the URL, and signs only that.
      const bodySha256 = firstText(post.query.bodySHA256);
      const urls = post.urls.flatMap(withAndWithoutPort);
      const signed = bodySha256 ? { texts: urls, bodySha256 } : { texts: withFields(urls, post.fields()) };
      return { algorithm: isSha256 ? "hmac-sha256" : "hmac-sha1", signatures, encoding: "base64", signed };
    },
  },
  reply: { type: "text/xml", text: '<?xml version="1.0" encoding="UTF-8"?><Response/>' },
  event(body): DefaultEvent {
    const ofCall = CALL_PARTS.find((part) => body[`${part}Status`] !== undefined);
    if (ofCall) return partOfCall(ofCall, body);
    const sid = firstText(body.MessageSid, body.SmsSid, body.CallSid);
    const callStatus = firstText(body.CallStatus);
    const name = firstText(body.MessageStatus, body.SmsStatus, callStatus && `call.${callStatus}`);
    // One call can post often under one status, with keys that were pressed or a transcription.
    const id = callStatus ? joinedId(sid, name, digestOf(body)) : joinedId(sid, name);
    return { name, id, key: name === "received" ? firstText(body.From) : sid, data: body };
  },
};

/** Such a report may repeat its call's status, and must not pass for that. */
function partOfCall(part: string, body: JsonObject): DefaultEvent {
  const status = firstText(body[`${part}Status`]);
  return {
    name: status && `${part.toLowerCase()}.${status}`,
    id: joinedId(body[`${part}Sid`], status),
    key: firstText(body.CallSid, body.ConferenceSid),
    data: body,
  };
}

/** Twilio signs a port for some products, and not for others. */
function withAndWithoutPort(url: string): string[] {
  const [, host = "", port, rest = ""] = /^(\w+:\/\/[^/]*?)(:\d+)?(\/.*)$/s.exec(url) ?? [];
  return [host + rest, host + (port ?? (url.startsWith("https:") ? ":443" : ":80")) + rest];
}

/** Twilio signs only forms in this way, so any other body has no text that could be signed. */
function withFields(urls: string[], form: Json): string[] {
  if (
    !isObject(form) ||
    Object.values(form)
      .flat()
      .some((value) => typeof value !== "string")
  )
    return [];
  const pairs = Object.keys(form)
    .sort()
    .flatMap((name) => [...new Set([form[name]].flat())].sort().map((value) => name + value));
  return urls.map((url) => url + pairs.join(""));
}
