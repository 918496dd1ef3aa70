import { expect, it } from "vitest";
import { manual, NOTE, onEvent, pause } from "../support/rig.ts";
import { allRows, booked, erase, mail, placesOf, startMailRig } from "../support/subjects.ts";

const OFFER = {
  ...mail("offer", "Offer", '{{ link("wanted", {"by": trigger.data.name}, "Yes") }} {{ unsubscribe_url }}'),
  topic: "news",
};
const optOut = (rig, name) => rig.succeed("PUT", `/v1/topics/news/opt-outs/${name}@example.com`);

async function startWithTopic(steps) {
  const rig = await startMailRig({ publicUrl: "https://belfry.example.com" });
  await rig.succeed("PUT", "/v1/topics/news", {});
  await rig.publish(onEvent({ event: "booked" }, steps));
  return rig;
}

it("erases a subject's links and addresses, and its opt-out still holds", async () => {
  const rig = await startWithTopic([OFFER]);
  // One has opted out before anything tied the address to the subject.
  await optOut(rig, "yolanda");
  for (const name of ["zenobia", "yolanda", "bertram"]) await rig.send(booked(name));
  const link = new URL(rig.sent[0].input.text.split(" ")[0]).pathname;
  await rig.request("POST", link);
  await optOut(rig, "zenobia");
  expect(await placesOf(rig, "zenobia")).toEqual(
    expect.arrayContaining(["run_links.link", "topic_recipients.address"]),
  );
  for (const name of ["zenobia", "yolanda"]) {
    await erase(rig, `customer-${name}`);
    expect(await placesOf(rig, name)).toEqual([]);
  }
  expect((await allRows(rig)).topic_recipients.flatMap(({ address }) => address ?? [])).toEqual([
    "bertram@example.com",
  ]);
  expect((await rig.request("GET", link)).status).toBe(404);
  for (const name of ["zenobia", "yolanda"]) await rig.send(booked(name, { id: `again-${name}` }));
  expect(rig.sent.map(({ input }) => input.to)).toEqual(["zenobia@example.com", "bertram@example.com"]);
  await erase(rig, "customer-bertram");
  await optOut(rig, "bertram");
  expect((await rig.get("/v1/events?limit=1")).data[0].data).toMatchObject({ address: "bertram@example.com" });
});

it("plans no message for one who has opted out, and then tells why it was not sent", async () => {
  const rig = await startWithTopic([
    pause("1h"),
    { ...OFFER, on_skipped: "plain", next: "note" },
    mail("plain", "Plain"),
    NOTE,
  ]);
  await rig.send(booked("ada"));
  const messages = async () =>
    (await rig.get("/v1/subjects/customer-ada")).timeline
      .filter(({ kind }) => kind === "message")
      .map(({ step, status }) => `${step} ${status}`);
  expect(await messages()).toEqual(["offer planned"]);
  await optOut(rig, "ada");
  expect(await messages()).toEqual(["plain planned"]);
  await rig.skipFor("1h");
  expect(await messages()).toEqual(["offer skipped", "plain done"]);
});

it("erases an address that was only ever skipped, after its run is gone", async () => {
  const rig = await startWithTopic([OFFER]);
  await optOut(rig, "yolanda");
  await rig.send(booked("yolanda"));
  await rig.succeed("DELETE", `/v1/runs/${(await rig.runs())[0].id}`);
  await erase(rig, "customer-yolanda");
  expect(await placesOf(rig, "yolanda@")).toEqual([]);
});

it("plans the messages of the children whose recipients have not opted out", async () => {
  const rig = await startWithTopic([NOTE]);
  await rig.publish(manual([{ ...OFFER, text: "Hi", to: "{{ trigger.data }}@example.com" }], { name: "child" }));
  await rig.publish(manual([pause("1h"), { id: "all", type: "call", automation: "child", each: ["ada", "bob"] }]));
  await optOut(rig, "bob");
  await rig.start({ subject: "campaign" });
  const planned = (await rig.get("/v1/subjects/campaign")).timeline.filter(({ kind }) => kind === "message");
  expect(planned.filter(({ status }) => status === "planned").map(({ fields }) => fields.to)).toEqual([
    "ada@example.com",
  ]);
});
