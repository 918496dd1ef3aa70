import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readDocument } from "../../src/document/read.ts";
import { startMailRig } from "../support/mail.ts";
import { PUBLIC_URL, urlsIn, visit } from "../support/messages.ts";

const EXAMPLE = readDocument(readFileSync(new URL("../../examples/weekly-digest.yaml", import.meta.url), "utf8")).value;
const USERS = {
  ada: { id: "ada", email: "ada@example.com", zone: "Asia/Tokyo", day: "sun", hour: 18 },
  bob: { id: "bob", email: "bob@example.com", zone: "America/New_York", day: "Wednesday", hour: 7 },
};

test("the weekly digest reaches each user at their own time, until they unsubscribe", async () => {
  const { rig, read } = await startMailRig({ publicUrl: PUBLIC_URL });
  await rig.put("/v1/topics/digest", { title: "Weekly digest" });
  await rig.publish(EXAMPLE);
  const comment = (key, text) => rig.send({ type: "comment.added", data: { author: "Grace", text, user: USERS[key] } });
  const finish = async (key) => {
    const [{ id, wake_at }] = await rig.runs(`key=${key}`);
    await rig.skipTo(wake_at);
    return rig.quiet(id);
  };
  await comment("ada", "First <b>");
  await comment("bob", "Only");
  await comment("ada", "Second");

  expect((await finish("bob")).finished_at).toBe("2027-05-05T11:00:00.000Z");
  await comment("ada", "Third");
  expect((await finish("ada")).finished_at).toBe("2027-05-09T09:00:00.000Z");
  const [toBob, toAda] = await read();
  expect([toBob.to.text, toBob.subject]).toEqual(["bob@example.com", "New comments this week: 1"]);
  expect(toAda.html).toContain("<td>Grace</td><td>First &#60;b&#62;</td>");
  expect(toAda.text).toContain("From | Comment\nGrace | First <b>\nGrace | Second\nGrace | Third\n");
  const [unsubscribe] = urlsIn(toAda.html);
  expect(toAda.headers.get("list").unsubscribe.url).toBe(unsubscribe);

  await comment("ada", "Just too late");
  await visit(rig, "POST", unsubscribe, "List-Unsubscribe=One-Click");
  const next = await finish("ada");
  expect([next.finished_at, next.steps[1].output.skipped]).toEqual(["2027-05-16T09:00:00.000Z", "opted_out"]);
  expect(await read()).toHaveLength(2);
});
