import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { attachmentOf, invitationOf, startMailRig } from "../support/mail.ts";
import { manual } from "../support/rig.ts";
import { smtpReply, startEndpoint } from "../support/sending.ts";

const MIB = 1024 * 1024;
const MAIL = { id: "mail", type: "email", connection: "mail", to: "ada@example.com", subject: "Hello", text: "Hi" };
const EVENT = { uid: "a", title: "Tea", starts_at: "2027-06-01T10:00Z", ends_at: "2027-06-01T11:00Z" };
const INVITE = { name: "invite.ics", calendar: EVENT };
const mailWith = (...attachments) => ({ ...MAIL, attachments });
const refusesFirst = (count) => (count === 1 ? smtpReply(451, "Try later") : null);
const kept = async (rig) => (await rig.sql.rows("SELECT run_id FROM attachments")).length;

async function setUp(answer, options = {}) {
  const files = await startEndpoint(answer);
  const file = { name: "a.pdf", url: `${files.url}/a` };
  return { files, file, ...(await startMailRig({ allowHosts: [files.host], ...options })) };
}

/** Answers downloads with so many bytes, and leaves mails in flight. */
function holdMails(rig, bytes) {
  const file = { type: "", base64: Buffer.alloc(bytes).toString("base64") };
  rig.onSend = ({ type, resolve }) => type === "http" && resolve({ outcome: "succeeded", output: null, file });
  return () => rig.sent.filter(({ type }) => type === "email");
}

describe("a fetched attachment", () => {
  test("has the same bytes after a restart, and goes with its run", async () => {
    const versions = [randomBytes(1.5 * MIB), randomBytes(10)];
    const { rig, server, files, file, read } = await setUp(
      (_request, count) => [200, versions[count - 1], { "content-type": "application/octet-stream" }],
      { reply: refusesFirst, retention: "1d" },
    );
    const waiting = await rig.runSteps([mailWith(file, INVITE)]);
    await rig.restartAt(waiting.wake_at);
    expect((await rig.quiet(waiting.id)).status).toBe("succeeded");
    expect([files.requests.length, server.messages.length]).toEqual([1, 2]);
    expect(server.messages[1].raw === server.messages[0].raw).toBe(true);
    const { content, contentType } = attachmentOf((await read())[1], "a.pdf");
    expect([content.equals(versions[0]), contentType]).toEqual([true, "application/pdf"]);

    expect(await kept(rig)).toBe(2);
    await rig.restartAt("2027-05-05T00:00Z");
    await rig.runFor("1m");
    expect([await rig.runs(), await kept(rig)]).toEqual([[], 0]);
  });

  test("is the one that was stored first, if another node fetched it meanwhile", async () => {
    const { rig, file } = await setUp();
    rig.onSend = () => undefined;
    await rig.publish(manual([mailWith(file)]));
    const { id } = await rig.start({});
    const first = { type: "text/plain", base64: btoa("first") };
    await rig.store.write(({ attachments }) =>
      attachments.addFile({ runId: id, position: 0, place: 0, workspaceId: 1 }, first, 5),
    );
    rig.sent[0].resolve({ outcome: "succeeded", output: null, file: { ...first, base64: btoa("second") } });
    await rig.settle();
    expect(rig.sent[1].options.attachments).toEqual([{ file: first }]);
  });

  test("is fetched anew for a run that is retried on a version with another address", async () => {
    const { rig, file, files, read } = await setUp(({ url }) => [url === "/missing" ? 404 : 200, url]);
    const { id } = await rig.runSteps([mailWith(file, { name: "b", url: `${files.url}/missing` })]);
    await rig.publish(manual([mailWith({ ...file, url: `${files.url}/new` })]));
    await rig.post(`/v1/runs/${id}/upgrade`);
    await rig.post(`/v1/runs/${id}/retry`);
    await rig.quiet(id);
    expect((await read()).map((mail) => mail.attachments.map(({ content }) => String(content)))).toEqual([["/new"]]);
  });

  test("keeps to its connection's concurrency", async () => {
    const { rig } = await setUp();
    await rig.succeed("PUT", "/v1/connections/files", { type: "http", base_url: "https://files.test", concurrency: 1 });
    rig.onSend = () => undefined;
    await rig.publish(manual([mailWith({ name: "a.pdf", url: "/a", connection: "files" })]));
    await rig.start({});
    await rig.start({});
    await rig.runFor("2s");
    expect(rig.sent.map(({ type }) => type)).toEqual(["http"]);
    rig.sent[0].resolve({ outcome: "succeeded", output: null, file: { type: "", base64: "" } });
    await rig.runFor("1s");
    expect(rig.sent.map(({ type }) => type)).toEqual(["http", "email", "http"]);
  });

  test("comes through a connection and its redirects, in a run and in a test", async () => {
    const { rig, files, read } = await setUp(({ url }) =>
      url === "/v1/file"
        ? [200, gzipSync("token-0123456789"), { "content-encoding": "gzip" }]
        : [302, "", { location: "/v1/file" }],
    );
    const step = mailWith({ name: "a.txt", connection: "api", url: "/invoices/{{ 'a/b' }}" });
    const refusal = await rig.request("POST", "/v1/publish", { automations: [manual([step])] });
    expect(JSON.stringify(refusal.body)).toMatch(/steps\[0\].attachments\[0\].connection.*no connection/);
    await rig.put("/v1/connections/api", {
      type: "http",
      base_url: `${files.url}/v1`,
      auth: { type: "bearer", token: "token-0123456789" },
    });
    await rig.runSteps([step]);
    expect(await rig.post("/v1/test-step", { automation: manual([step]), step: "mail" })).toMatchObject({
      succeeded: true,
    });
    expect(files.requests[0]).toMatchObject({
      url: "/v1/invoices/a%2Fb",
      headers: { authorization: "Bearer token-0123456789" },
    });
    expect((await read()).map((mail) => String(attachmentOf(mail, "a.txt").content))).toEqual(
      Array(2).fill("token-0123456789"),
    );
    expect(await kept(rig)).toBe(1);
    expect((await rig.request("DELETE", "/v1/connections/api")).status).toBe(409);
  });

  test("that cannot be had holds the mail back, and only the missing one is asked for again", async () => {
    const { rig, server, files, file } = await setUp(({ url }, count) =>
      count === 2 ? [503, `No ${url}`] : [200, "a"],
    );
    await rig.put("/v1/secrets/KEY", { value: "hush-0123456789" });
    const waiting = await rig.runSteps([mailWith(file, { name: "b", url: `${files.url}/b?k={{ secrets.KEY }}` })]);
    const message = 'The attachment "b" could not be fetched. The server answered 503: No /b?k=***KEY***';
    expect([waiting.steps[0].attempts[0].error, server.messages]).toEqual([{ code: "http_status", message }, []]);
    expect((await rig.goOn(waiting)).status).toBe("succeeded");
    expect(files.requests.map(({ url }) => url)).toEqual(["/a", ...Array(2).fill("/b?k=hush-0123456789")]);
  });

  test("fails its step if it is too large, missing or at an address that is not allowed", async () => {
    const closed = await startEndpoint();
    const tooLarge = Buffer.alloc(10 * MIB + 1);
    const answers = {
      "/large": [200, tooLarge],
      "/packed": [200, gzipSync(tooLarge), { "content-encoding": "gzip" }],
      "/missing": [404],
      "/moved": [302, "", { location: closed.url }],
    };
    const { rig, server, files } = await setUp(({ url }) => answers[url]);
    const errors = [];
    for (const url of [...Object.keys(answers).map((path) => files.url + path), closed.url])
      errors.push((await rig.runSteps([mailWith({ name: "a", url })])).error);
    expect(errors.map(({ code }) => code)).toEqual([
      "too_large",
      "too_large",
      "http_status",
      "address_not_allowed",
      "address_not_allowed",
    ]);
    expect(errors[0].message).toBe('The attachment "a" could not be fetched. It is larger than the limit of 10 MiB.');
    expect([server.messages, closed.requests, await kept(rig)]).toEqual([[], [], 0]);
  });

  test("waits for memory, counts toward its mail's limit, and is pruned a little at a time", async () => {
    const { rig, file } = await setUp();
    const mails = holdMails(rig, 8 * MIB);
    await rig.publish(manual([mailWith(file)]));
    await rig.start({});
    await rig.start({});
    expect(mails().length).toBe(1);
    mails()[0].resolve({ outcome: "succeeded", output: {} });
    await rig.settle();
    expect(mails().length).toBe(2);

    const { error } = await rig.runSteps([mailWith(file, file, file, file)]);
    expect([error.message, await kept(rig)]).toEqual([expect.stringContaining("more than 20 MiB"), 5]);

    await rig.runFor("1s");
    mails()[1].resolve({ outcome: "succeeded", output: {} });
    await rig.settle();
    // The pass ends with the run that fills its share of bytes.
    const now = rig.clock.now();
    const pruned = await rig.store.write(({ runs }) => runs.prune(now + 1, [0, 0], 10, now));
    expect(pruned).toEqual({ count: 2, next: [0, 0] });
  });
});

test("an invitation's number follows the order in which it was made, whatever happens in between", async () => {
  const { rig, file, read } = await setUp((_request, count) => [count === 1 ? 404 : 200], { retention: "1d" });
  const late = await rig.runSteps([mailWith(file, INVITE)]);
  await rig.runFor("5s");
  await rig.runSteps([mailWith(INVITE), { ...mailWith(INVITE), id: "again" }]);
  await rig.post(`/v1/runs/${late.id}/retry`);
  await rig.quiet(late.id);
  await rig.restartAt("2027-05-03T07:00Z");
  await rig.runSteps([mailWith(INVITE)]);
  await rig.restartAt("2027-05-06T00:00Z");
  await rig.runFor("1m");
  expect(await kept(rig)).toBe(0);
  await rig.runSteps([mailWith(INVITE)]);

  const [second, third, first, afterRewind, afterPruning] = (await read()).map((mail) =>
    Number(invitationOf(mail).SEQUENCE),
  );
  const numbers = [first, second, third, afterRewind, afterPruning];
  expect(numbers).toEqual([...new Set(numbers)].sort((a, b) => a - b));
});
