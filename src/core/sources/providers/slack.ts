import { isObject } from "../../json.ts";
import type { HookReply } from "../post.ts";
import { plainReply } from "../post.ts";
import type { DefaultEvent, Provider } from "../provider.ts";
import type { Claim } from "../schemes.ts";
import { fieldsOf, firstText, instantOf } from "../values.ts";

export const slack: Provider = {
  label: "Slack",
  secretHint: "The app's signing secret.",
  scheme: {
    headers: ["X-Slack-Signature"],
    read(post): Claim {
      const signature = post.header("X-Slack-Signature").replace(/^v0=/, "");
      const timestamp = post.header("X-Slack-Request-Timestamp");
      return { signatures: [signature], encoding: "hex", signed: { prefix: `v0:${timestamp}:` }, timestamp };
    },
  },
  jsonField: "payload",
  handshake({ body }): HookReply | undefined {
    const { type, challenge, ssl_check } = fieldsOf(body);
    if (ssl_check !== undefined) return plainReply("");
    return type === "url_verification" ? plainReply(firstText(challenge) ?? "") : undefined;
  },
  // Slack shows the answer to a slash command to the person who typed it.
  reply: plainReply(""),
  // The token is Slack's older credential, and every reader sees an event's data.
  event({ token: _token, ...body }): DefaultEvent {
    const data = isObject(body.event) ? body.event : body;
    return {
      name: body.command ? "command" : firstText(data.type),
      id: firstText(body.event_id, body.trigger_id),
      key: firstText(data.channel, data.channel_id, fieldsOf(data.channel).id, fieldsOf(data.item).channel),
      occurredAt: instantOf(data.event_ts ?? body.event_time),
      data,
    };
  },
};
