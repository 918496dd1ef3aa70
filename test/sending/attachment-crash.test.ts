import { randomBytes } from "node:crypto";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/folder.ts";
import { attachmentOf, parseMail } from "../support/mail.ts";
import { startNode } from "../support/nodes.ts";
import { manual } from "../support/rig.ts";
import { startEndpoint, startMailServer } from "../support/sending.ts";

const PATIENCE = { timeout: 30_000, interval: 50 };

test("after kill -9, a mail goes again with the file that was fetched before", async () => {
  const file = randomBytes(2 * 1024 * 1024);
  const files = await startEndpoint((_request, count) => [200, count === 1 ? file : "changed"]);
  const received = [];
  const server = await startMailServer({
    async onData(stream, _session, done) {
      if (received.push(await text(stream)) > 1) done();
    },
  });
  const flags = ["--data-dir", scratchFolder(), "--allow-host", files.host, "--allow-host", server.host];
  const first = await startNode(flags);
  await first.succeed("PUT", "/v1/connections/mail", { type: "smtp", url: server.url, from: "desk@example.com" });
  const attachments = [{ name: "a.pdf", url: files.url }];
  const mail = { id: "mail", type: "email", connection: "mail", to: "a@example.com", subject: "A", text: "B" };
  await first.publish(manual([{ ...mail, attachments }]));
  await first.start();
  await expect.poll(() => received.length, PATIENCE).toBe(1);
  await first.stop("SIGKILL");

  const second = await startNode(flags);
  await expect.poll(async () => (await second.totals()).succeeded, PATIENCE).toBe(1);
  expect([files.requests.length, received[1] === received[0]]).toEqual([1, true]);
  expect(attachmentOf(await parseMail({ raw: received[1] }), "a.pdf").content.equals(file)).toBe(true);
});
