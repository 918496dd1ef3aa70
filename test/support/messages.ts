// A rig whose messages have links, and a visitor who follows them.

import { startRig } from "./rig.ts";

export const PUBLIC_URL = "https://belfry.example.org";

export const mail = (fields = {}) => ({
  id: "mail",
  type: "email",
  connection: "mail",
  to: "ada@example.com",
  subject: "Hello",
  text: "Hello",
  ...fields,
});

export const accept = ({ resolve }) => resolve({ outcome: "succeeded", output: { message_id: "sent" } });

export const defer = ({ resolve }) =>
  resolve({ outcome: "failed", error: { code: "smtp_deferred", message: "Later." }, isRetryable: true });

export async function startMessageRig(options = {}) {
  const rig = await startRig({ publicUrl: PUBLIC_URL, ...options });
  await rig.succeed("PUT", "/v1/connections/mail", {
    type: "smtp",
    url: "smtp://example.com",
    from: "shop@example.com",
  });
  rig.onSend = accept;
  return rig;
}

export const urlsIn = (text: string) => text.match(/https:\/\/belfry\.example\.org\/[lu]\/[\w*-]+/g) ?? [];

/** With no key and no cookie. `text` is what the page says. */
export async function visit(rig, method: string, url: string, payload?: string, headers = {}) {
  const type = payload === undefined ? {} : { "content-type": "application/x-www-form-urlencoded" };
  const response = await rig.app.inject({
    method,
    url: new URL(url).pathname,
    payload,
    headers: { ...type, ...headers },
  });
  await rig.settle();
  const main = /<main>(.*)<\/main>/s.exec(response.body)?.[1] ?? "";
  const text = main.replace(/(<[^>]*>|\s)+/g, " ").trim();
  return { status: response.statusCode, headers: response.headers, html: response.body, text };
}
