import { readFileSync } from "node:fs";
import { simpleParser } from "mailparser";
import { expect, it } from "vitest";
import { readDocument } from "../../src/document/read.ts";
import { mail, PUBLIC_URL, urlsIn, visit } from "../support/messages.ts";
import { smtpReply, startMailServer, startSendingRig } from "../support/sending.ts";

const EXAMPLE = readDocument(
  readFileSync(new URL("../../examples/refund-approval.yaml", import.meta.url), "utf8"),
).value;

async function startWithMail(options = {}) {
  const server = await startMailServer(options);
  const rig = await startSendingRig([server.host], { publicUrl: PUBLIC_URL });
  await rig.put("/v1/connections/mail", { type: "smtp", url: server.url, from: "shop@example.com" });
  return { rig, server, lastMail: () => simpleParser(server.messages.at(-1).raw) };
}

it("the refund approval escalates after a day, and whoever answers first decides", async () => {
  const { rig, lastMail } = await startWithMail();
  await rig.publish(EXAMPLE);
  const request = async (key) => {
    await rig.send({ type: "refund.requested", key, data: { ...EXAMPLE.trigger.sample, order: key } });
    return { run: await rig.quiet((await rig.runs(`key=${key}`))[0].id), asked: await lastMail() };
  };
  const use = async (url) => (await visit(rig, "POST", url)).text;
  const announced = async (type) => (await rig.get(`/v1/events?type=${type}`)).data.map(({ data }) => data);

  const quick = await request("ORD-1");
  expect(quick.asked).toMatchObject({ to: { text: "manager@example.com" }, subject: "Refund for ORD-1: €480.00" });
  expect(await use(urlsIn(quick.asked.text)[1])).toBe(
    "Thank you. Your answer is recorded. Decline the refund for ORD-1",
  );
  expect(await announced("refund.declined")).toEqual([{ order: "ORD-1", by: "manager" }]);

  const withdrawn = await request("ORD-2");
  await rig.send({ type: "refund.withdrawn", key: "ORD-2" });
  expect(await use(urlsIn(withdrawn.asked.text)[0])).toContain("no longer valid");

  const slow = await request("ORD-3");
  await rig.goOn(slow.run);
  const escalation = await lastMail();
  expect(escalation).toMatchObject({
    to: { text: "finance@example.com" },
    subject: "No answer yet on the refund for ORD-3",
  });
  expect(await use(urlsIn(slow.asked.text)[0])).toContain("recorded");
  expect(await use(urlsIn(escalation.text)[1])).toContain("too late");
  expect(await announced("refund.approved")).toEqual([{ order: "ORD-3", by: "manager" }]);
  expect(await announced("refund.declined")).toHaveLength(1);
});

it("a mail with a topic has the one-click headers, and the same bytes on a retry", async () => {
  const { rig, server, lastMail } = await startWithMail({
    reply: (count) => (count === 1 ? smtpReply(451, "Later") : null),
  });
  await rig.put("/v1/topics/news", { cap: { limit: 1, per: "1d" } });
  const html = '<p><a href="{{ unsubscribe_url }}">Leave</a> <a href="{{ link("liked", {}, "Like") }}">Like</a></p>';
  const steps = [mail({ topic: "news", text: undefined, html })];
  const run = await rig.goOn(await rig.runSteps(steps));
  expect(run.steps[0].output.skipped).toBeNull();
  expect(server.messages[1].raw).toBe(server.messages[0].raw);

  const parsed = await lastMail();
  const [leave, like] = urlsIn(parsed.html);
  expect(urlsIn(parsed.text)).toEqual([leave, like]);
  const lines = parsed.headerLines.filter(({ key }) => key.startsWith("list-")).map(({ line }) => line);
  expect(lines).toEqual([`List-Unsubscribe: <${leave}>`, "List-Unsubscribe-Post: List-Unsubscribe=One-Click"]);
  expect((await visit(rig, "GET", like)).text).toBe("Like Confirm");
  await visit(rig, "POST", leave, "List-Unsubscribe=One-Click");
  expect((await rig.runSteps(steps)).steps[0].output).toEqual({ message_id: null, skipped: "opted_out" });

  await rig.runSteps([mail()]);
  expect((await lastMail()).headers.has("list")).toBe(false);
});
