import { plainReply } from "../post.ts";
import type { DefaultEvent, Provider } from "../provider.ts";
import { bodyHmac } from "../schemes.ts";
import { fieldsOf, firstText } from "../values.ts";

export const github: Provider = {
  label: "GitHub",
  secretHint: "The secret that you gave the webhook.",
  scheme: bodyHmac("X-Hub-Signature-256"),
  ownHeader: "x-github-event",
  jsonField: "payload",
  handshake: ({ headers }) => (headers["x-github-event"] === "ping" ? plainReply("pong") : undefined),
  event(body, { headers }): DefaultEvent {
    const repository = firstText(fieldsOf(body.repository).full_name);
    const number = firstText(fieldsOf(body.pull_request ?? body.issue ?? body.discussion).number);
    return {
      name: headers["x-github-event"],
      id: headers["x-github-delivery"],
      key: repository && number ? `${repository}#${number}` : repository,
      data: body,
    };
  },
};
