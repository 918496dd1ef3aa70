import { once } from "node:events";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { requiresTls } from "../../src/actions/email/server.ts";
import { manual } from "../support/rig.ts";
import { smtpReply, startMailServer, startSendingRig } from "../support/sending.ts";

const MAIL = { id: "mail", type: "email", connection: "mail", to: "ada@example.com", subject: "Hello", text: "Hi" };

async function setUp(serverOptions = {}, connection = {}) {
  const server = await startMailServer(serverOptions);
  const rig = await startSendingRig([server.host]);
  const connect = (more) =>
    rig.put("/v1/connections/mail", { type: "smtp", url: server.url, from: "Desk <desk@example.com>", ...more });
  await connect(connection);
  return { server, rig, connect };
}

async function startRawServer(onConnection) {
  const sockets = [];
  const server = createServer((socket) => {
    sockets.push(socket.resume());
    onConnection(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return { server, sockets, host: `127.0.0.1:${server.address().port}` };
}

const headerLines = ({ raw }) => raw.split("\r\n\r\n")[0].split(/\r\n(?!\s)/);

describe("an email", () => {
  test("reaches every recipient, and names no blind copy", async () => {
    const { server, rig } = await setUp();
    const fields = {
      to: "{{ trigger.data.name }} <ada@example.com>",
      cc: ["bo@example.com"],
      bcc: "cy@example.com",
      reply_to: "help@example.com",
      html: "<p>{{ trigger.data.note }}</p>",
    };
    const run = await rig.runSteps([{ ...MAIL, ...fields }], { name: "Lovelace, Ada", note: "<b>&" });
    const [message] = server.messages;
    expect(run.status).toBe("succeeded");
    expect(message).toMatchObject({
      from: "desk@example.com",
      to: ["ada@example.com", "bo@example.com", "cy@example.com"],
      secure: true,
    });
    expect(headerLines(message)).toEqual(
      expect.arrayContaining([
        "From: Desk <desk@example.com>",
        'To: "Lovelace, Ada" <ada@example.com>',
        "Cc: bo@example.com",
        "Reply-To: help@example.com",
        "Subject: Hello",
        `Message-ID: ${run.steps[0].output.message_id}`,
      ]),
    );
    expect(message.raw).toContain("<p>&#60;b&#62;&#38;</p>");
    expect(message.raw).not.toContain("cy@example.com");
  });

  test("is sent again after a 4xx, with the same bytes", async () => {
    const { server, rig } = await setUp({ reply: (count) => (count === 1 ? smtpReply(451, "Try later") : null) });
    const waiting = await rig.runSteps([{ ...MAIL, text: "At {{ now }}", html: "<p>Hi</p>" }]);
    expect(waiting.steps[0].attempts[0].error).toEqual({
      code: "smtp_status",
      message: `${server.host} answered 451 Try later`,
    });
    await rig.restartAt(rig.now);
    expect((await rig.goOn(waiting)).status).toBe("succeeded");
    expect(server.messages).toHaveLength(2);
    expect(server.messages[1].raw).toBe(server.messages[0].raw);
  });

  test.each([
    ["the message", { reply: () => smtpReply(554, "No thanks") }],
    ["the sender", { onMailFrom: (_address, _session, done) => done(smtpReply(553, "No thanks")) }],
    ["the recipient", { onRcptTo: (_address, _session, done) => done(smtpReply(550, "No thanks")) }],
    ["the connection", { onConnect: (_session, done) => done(smtpReply(554, "No thanks")) }],
  ])("fails at once on a 5xx for %s", async (_what, options) => {
    const { rig } = await setUp(options);
    const run = await rig.runSteps([MAIL]);
    expect(run.error).toEqual({ code: "smtp_status", message: expect.stringContaining("No thanks") });
    expect(run.steps[0].attempts).toHaveLength(1);
  });

  test("goes to each recipient once when only some are refused", async () => {
    const refusals = { Later: 450, gone: 550 };
    const onRcptTo = ({ address }, _session, done) => {
      const code = refusals[address.split("@")[0]];
      done(code ? smtpReply(code, "Not now") : null);
    };
    const { server, rig } = await setUp({ onRcptTo });
    const waiting = await rig.runSteps([{ ...MAIL, to: "ada@example.com, Later@Bücher.Example, gone@example.com" }]);
    delete refusals.Later;
    const failed = await rig.goOn(waiting);
    expect(failed.error.message).toMatch(/refused gone@example.com \(550 Not now\)\. The other recipients have/);
    delete refusals.gone;
    await rig.post(`/v1/runs/${failed.id}/retry`);
    expect((await rig.quiet(failed.id)).status).toBe("succeeded");
    expect(server.messages.map(({ to }) => to)).toEqual([
      ["ada@example.com"],
      ["Later@bücher.example"],
      ["gone@example.com"],
    ]);
    expect(new Set(server.messages.map(({ raw }) => raw)).size).toBe(1);
  });

  test("gains no header or recipient from a line break", async () => {
    const { server, rig } = await setUp();
    const data = { text: "Hi\r\nBcc: eve@example.com" };
    await rig.runSteps(
      [{ ...MAIL, subject: "{{ trigger.data.text }}", to: "{{ trigger.data.text }} <ada@example.com>" }],
      data,
    );
    expect(server.messages[0].to).toEqual(["ada@example.com"]);
    expect(headerLines(server.messages[0]).filter((line) => /^(bcc|subject)/i.test(line))).toEqual([
      "Subject: Hi Bcc: eve@example.com",
    ]);
  });

  test("can go to an address that is a secret", async () => {
    const { server, rig } = await setUp();
    await rig.put("/v1/secrets/PAGER", { value: "k3y-of-the-pager@example.com" });
    const run = await rig.runSteps([{ ...MAIL, to: "{{ secrets.PAGER }}" }]);
    expect(server.messages[0].to).toEqual(["k3y-of-the-pager@example.com"]);
    expect(run.steps[0].input.to).toBe("***PAGER***");
  });
});

describe("a mail server", () => {
  const onAuth = ({ username, password }, _session, done) =>
    password === "p@ss/word" ? done(null, { user: username }) : done(smtpReply(535, `${password} is wrong`));

  test("gets the credentials of the URL, and a corrected password on a retry", async () => {
    const { server, rig, connect } = await setUp({ onAuth, authOptional: false });
    await connect({ url: `smtp://ada%40example.com:mistyped@${server.host}` });
    const failed = await rig.runSteps([MAIL]);
    expect(failed.error).toEqual({
      code: "smtp_auth",
      message: expect.stringContaining("535 ***password*** is wrong"),
    });
    await connect({ password: "p@ss/word" });
    await connect({ from: "other@example.com" });
    await rig.post(`/v1/runs/${failed.id}/retry`);
    await rig.quiet(failed.id);
    expect(server.messages).toMatchObject([{ user: "ada@example.com", from: "other@example.com" }]);
  });

  test("on another machine gets a password only over TLS, unless the connection says otherwise", () => {
    const credentials = { username: "a", password: "b" };
    expect(requiresTls({ settings: { tls: null }, credentials }, "192.0.2.1")).toBe(true);
    expect(requiresTls({ settings: { tls: "optional" }, credentials }, "192.0.2.1")).toBe(false);
    expect(requiresTls({ settings: { tls: null }, credentials }, "::ffff:127.0.0.1")).toBe(false);
    expect(requiresTls({ settings: { tls: null } }, "192.0.2.1")).toBe(false);
  });

  test.each([
    ["no STARTTLS", { disabledCommands: ["STARTTLS"] }, "smtp", /does not offer encryption/],
    ["an unknown certificate", {}, "smtp", /certificate .* was not accepted/],
    ["an unknown certificate on smtps", { secure: true }, "smtps", /certificate .* was not accepted/],
    ["no TLS on smtps", {}, "smtps", /handshake/],
  ])("with %s gets nothing where TLS is required", async (_what, options, scheme, words) => {
    const { server, rig, connect } = await setUp(options);
    await connect({ url: `${scheme}://${server.host}`, tls: "required" });
    const run = await rig.runSteps([MAIL]);
    expect(run.steps[0].attempts[0].error.message).toMatch(words);
    expect(server.messages).toEqual([]);
  });

  test.each(["127.0.0.1", "localhost", "0x7F.1"])("at %s is not connected to unless it is allowed", async (host) => {
    const { sockets, server } = await startRawServer(() => {});
    const rig = await startSendingRig([]);
    await rig.put("/v1/connections/mail", {
      type: "smtp",
      url: `smtp://${host}:${server.address().port}`,
      from: "a@example.com",
    });
    expect((await rig.runSteps([MAIL])).error.code).toBe("address_not_allowed");
    expect((await rig.post("/v1/connections/mail/test", { to: "ada@example.com" })).error.code).toBe(
      "address_not_allowed",
    );
    expect(sockets).toEqual([]);
  });

  test("that hangs up at once is tried again", async () => {
    const { host } = await startRawServer((socket) => socket.end());
    const rig = await startSendingRig([host]);
    await rig.put("/v1/connections/mail", { type: "smtp", url: `smtp://${host}`, from: "a@example.com" });
    const run = await rig.runSteps([MAIL]);
    expect([run.waiting.reason, run.steps[0].attempts[0].error.code]).toEqual(["retry", "network_error"]);
  });

  test("that never answers delays no other automation, and its socket ends at the timeout", async () => {
    const dead = await startRawServer(() => {});
    const live = await startMailServer();
    const rig = await startSendingRig([dead.host, live.host]);
    await rig.put("/v1/connections/dead", { type: "smtp", url: `smtp://${dead.host}`, from: "a@example.com" });
    await rig.put("/v1/connections/mail", { type: "smtp", url: live.url, from: "a@example.com" });
    await rig.publish(manual([{ ...MAIL, connection: "dead", retry: { attempts: 1 } }], { name: "stuck" }));
    await rig.publish(manual([MAIL]));
    const connected = once(dead.server, "connection");
    const stuck = await rig.start({}, "stuck");
    const [socket] = await connected;
    const { id } = await rig.start({});
    await expect.poll(async () => (await rig.run(id)).status, { timeout: 20_000 }).toBe("succeeded");
    expect((await rig.run(stuck.id)).status).toBe("running");
    await Promise.all([once(socket, "close"), rig.runFor("30s")]);
    expect((await rig.run(stuck.id)).error.code).toBe("timeout");
  });

  test("takes a test message, which makes no run", async () => {
    const { server, rig } = await setUp();
    const answer = await rig.post("/v1/connections/mail/test", { to: "ada@example.com" });
    expect(answer).toEqual({ sent: true, message_id: expect.stringMatching(/^<.+>$/), error: null });
    expect(server.messages[0].raw).toContain('The connection "mail" works.');
    expect(await rig.runs()).toEqual([]);
    const refused = await rig.request("POST", "/v1/connections/mail/test", { to: "+14155550123" });
    expect([refused.status, refused.body.problems[0].path]).toEqual([422, "to"]);
  });
});
