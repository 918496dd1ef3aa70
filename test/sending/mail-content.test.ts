import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readDocument } from "../../src/document/read.ts";
import { attachmentOf, invitationOf, startMailRig } from "../support/mail.ts";

const MAIL = { id: "mail", type: "email", connection: "mail", to: "Ada <ada@example.com>", subject: "Hello" };

test("a mail has its table, a text part, a CSV and its headers", async () => {
  const { rig, server, read } = await startMailRig();
  await rig.put("/v1/secrets/KEY", { value: "hush&0123456789" });
  const rows = (row) => `{{ for row in trigger.data.rows }}\n${row}\n{{ end }}\n`;
  const fields = {
    html: `<table>${rows("<tr><td>{{ row.name }}<td>{{ row.total }}")}</table><a href="https://a.test/?k={{ secrets.KEY }}">Pay</a>`,
    attachments: [
      { name: "{{ trigger.data.file }}.csv", text: `name,total\n${rows("{{ row.name }},{{ row.total }}")}` },
    ],
    headers: {
      "X-Note": "{{ trigger.data.note }}",
      "List-Id": "Café news <news.a.test>",
      "X-None": "{{ null }}",
      "List-Unsubscribe": "<https://a.test/off>",
    },
  };
  const run = await rig.runSteps([{ ...MAIL, ...fields }], {
    rows: [
      { name: "Müller, <b>", total: -5 },
      { name: "=1+1", total: 2 },
    ],
    file: '../Mä"rz\r\nX-In: 1',
    note: "a\r\nBcc: eve@example.com\r\n\r\nb",
  });
  const [mail] = await read();
  expect(mail.text).toBe("Müller, <b> | -5\n=1+1 | 2\n\nPay <https://a.test/?k=hush%260123456789>");
  expect(mail.html).toContain("<td>Müller, &#60;b&#62;<td>-5\n");
  expect(mail.attachments).toMatchObject([{ filename: '.._Mä"rz X-In: 1.csv', contentType: "text/csv" }]);
  expect(String(mail.attachments[0].content)).toBe(`\uFEFFname,total\n"Müller, <b>",-5\n'=1+1,2\n`);
  expect(mail.headers.get("x-note")).toBe("a Bcc: eve@example.com b");
  expect(server.messages[0].raw).toContain("=?UTF-8?Q?Caf=C3=A9_news?= <news.a.test>");
  expect(mail.headers.get("list").unsubscribe.url).toBe("https://a.test/off");
  expect([mail.headers.has("x-none"), mail.bcc, server.messages[0].to]).toEqual([
    false,
    undefined,
    ["ada@example.com"],
  ]);
  expect(JSON.stringify(run)).not.toContain("hush");
});

test("an invitation keeps data within its lines, and names no blind copy", async () => {
  const { rig, read } = await startMailRig();
  const text = "{{ trigger.data.text }}";
  const calendar = {
    uid: "a",
    title: text,
    description: text,
    starts_at: "2027-06-01T10:00+02:00",
    ends_at: "2027-06-01T09:00Z",
  };
  const attachments = [
    { name: "invite.ics", calendar },
    { name: "other.ics", calendar: { ...calendar, uid: "b", cancelled: true } },
  ];
  const fields = { to: `${text} <ada@example.com>`, bcc: "cy@example.com", text: "Hi", attachments };
  const long = "é😀".repeat(30);
  await rig.runSteps([{ ...MAIL, ...fields }], { text: `a;b,\\"\rEND:VEVENT${long}` });
  const [mail] = await read();
  expect(invitationOf(mail)).toMatchObject({
    METHOD: "REQUEST",
    SUMMARY: `a\\;b\\,\\\\" END:VEVENT${long}`,
    DESCRIPTION: `a\\;b\\,\\\\"\\nEND:VEVENT${long}`,
    DTSTART: "20270601T080000Z",
    DTSTAMP: "20270503T080030Z",
    ORGANIZER: "CN=Desk:mailto:desk@example.com",
    ATTENDEE: expect.stringMatching(/^CN="a;b,[^"]*";.*:mailto:ada@example.com$/),
  });
  expect(invitationOf(mail, "other.ics")).toMatchObject({ UID: "b", METHOD: "CANCEL" });
  const lines = String(attachmentOf(mail, "invite.ics").content).split("\r\n");
  expect(lines.filter((line) => Buffer.byteLength(line) > 75 || line.includes("cy@"))).toEqual([]);
  expect(mail.attachments[0].headers.get("content-type")).toMatchObject({
    value: "text/calendar",
    params: { method: "REQUEST" },
  });
});

test("the example invites and reminds in two languages, and its invitation moves and is cancelled", async () => {
  const { rig, read } = await startMailRig();
  await rig.publish(
    readDocument(readFileSync(new URL("../../examples/appointment-invitation.yaml", import.meta.url), "utf8")).value,
  );
  const send = async (what, name, language, day) => {
    const times = { starts_at: `2027-05-${day}T10:00+02:00`, ends_at: `2027-05-${day}T10:30+02:00` };
    const data = {
      id: name,
      name,
      email: `${name}@example.com`,
      language,
      bring: name === "ada" ? ["ID", "<card>"] : [],
      ...times,
    };
    await rig.send({ type: `appointment.${what}`, key: name, data });
    await rig.quiet((await rig.runs())[0].id);
  };
  await send("booked", "ada", "nl-BE", 10);
  await send("moved", "ada", "nl-BE", 12);
  await send("booked", "bo", "fr", 14);
  await send("booked", "cy", "en", 13);
  await send("cancelled", "cy", "en", 13);
  for (const run of (await rig.runs("status=waiting")).reverse()) await rig.goOn(run);

  const mails = await read();
  expect(mails.map(({ to, subject, text }) => [to.value[0].name, subject, text.trim()])).toEqual([
    ["ada", "Uw afspraak", "maandag 10 mei om 10:00"],
    ["ada", "Uw afspraak", "woensdag 12 mei om 10:00"],
    ["bo", "Your appointment", "Friday 14 May at 10:00"],
    ["cy", "Your appointment", "Thursday 13 May at 10:00"],
    ["cy", "Cancelled: Your appointment", "Thursday 13 May at 10:00"],
    ["ada", "Tot morgen", "Beste ada, we verwachten u om 10:00.\n\nNeem mee:\n\n- ID\n- <card>"],
    ["bo", "See you tomorrow", "Hello bo, we expect you at 10:00."],
  ]);
  expect(mails[5].date.toISOString()).toBe("2027-05-11T08:00:00.000Z");
  const [booked, moved, , other, cancelled] = mails.slice(0, 5).map((mail) => invitationOf(mail));
  expect(booked).toMatchObject({ UID: "ada@clinic.example.com", DTSTART: "20270510T080000Z", METHOD: "REQUEST" });
  expect(moved).toMatchObject({ UID: booked.UID, DTSTART: "20270512T080000Z", DTEND: "20270512T083000Z" });
  expect(cancelled).toMatchObject({ UID: other.UID, METHOD: "CANCEL", STATUS: "CANCELLED" });
  // All were sent within one second.
  expect([moved.SEQUENCE - booked.SEQUENCE, cancelled.SEQUENCE - other.SEQUENCE]).toEqual([1, 1]);
});
