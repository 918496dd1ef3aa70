import { EventEmitter, once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test } from "vitest";
import { greetingName } from "../../src/actions/email/server.ts";
import { Signal } from "../../src/core/steps/signal.ts";
import { onEvent } from "../support/rig.ts";
import { smtpReply, startMailServer, startSendingRig } from "../support/sending.ts";

const MAIL = { id: "mail", type: "email", connection: "mail", to: "ada@example.org", subject: "Hello", text: "Hi" };
const ONCE = { ...MAIL, retry: { attempts: 1 } };

async function rigFor(server, connection = {}) {
  const rig = await startSendingRig([server.host]);
  const connect = (more) =>
    rig.put("/v1/connections/mail", { type: "smtp", url: server.url, from: "Desk <desk@example.com>", ...more });
  await connect(connection);
  return Object.assign(rig, { connect });
}

/** `sessions` has the name with which each session that sent something greeted. */
async function startCountingServer(options = {}) {
  const sessions = new Map();
  const onMailFrom = (_address, { id, hostNameAppearsAs, transaction }, done) => {
    sessions.set(id, hostNameAppearsAs);
    done(transaction > options.messagesPerSession ? smtpReply(options.refusal, "Too many messages") : null);
  };
  return { ...(await startMailServer({ onMailFrom, ...options })), sessions };
}

/**
 * For what smtp-server cannot be made to do. `script` has a reply for a command, or for "." at the end of the
 * data, or a function of the socket that gives one or nothing.
 */
async function startScriptedServer(script) {
  const replies = { EHLO: "250-mail\r\n250 AUTH PLAIN", AUTH: "235 OK", DATA: "354 Go on", QUIT: "221 Bye", ...script };
  const [commands, sockets] = [[], []];
  const server = createServer((socket) => {
    sockets.push(socket);
    let isInData = false;
    socket.write("220 mail\r\n");
    const lines = createInterface(socket).on("error", () => undefined);
    lines.on("line", (line) => {
      if (isInData && line !== ".") return;
      const [command] = line.split(" ");
      isInData = command === "DATA";
      commands.push(command);
      const scripted = replies[command] ?? "250 OK";
      const reply = typeof scripted === "string" ? scripted : scripted(socket);
      if (typeof reply === "string") socket.write(`${reply}\r\n`);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  const host = `127.0.0.1:${server.address().port}`;
  const count = (command) => commands.filter((each) => each === command).length;
  return { host, url: `smtp://${host}`, sockets, count };
}

/** Its `hasData` gives the socket of the first message, to which nothing is replied. */
async function startSilentServer() {
  const news = new EventEmitter();
  const server = await startScriptedServer({ ".": (socket) => news.emit("data", socket) });
  return { ...server, hasData: once(news, "data").then(([socket]) => socket) };
}

describe("sessions", () => {
  test("take 100 mails to a server that allows three connections, each in one attempt", async () => {
    const server = await startCountingServer({ maxClients: 3 });
    const rig = await rigFor(server);
    await rig.publish(onEvent({ event: "news" }, [ONCE]));
    await rig.post("/v1/events", Array(100).fill({ type: "news" }));
    await expect.poll(() => rig.runFor("0s").then(() => rig.totals())).toMatchObject({ succeeded: 100 });
    expect(new Set(server.messages.map(({ raw }) => raw)).size).toBe(100);
    expect(server.messages).toHaveLength(100);
    expect(server.sessions.size).toBeLessThan(20);
  });

  test("are kept for the next message, until the connection changes", async () => {
    const onAuth = ({ username }, _session, done) => done(null, { user: username });
    const server = await startCountingServer({ onAuth, maxClients: 1 });
    const rig = await rigFor(server, { username: "old", password: "secret", concurrency: 1 });
    await rig.runSteps([ONCE, { ...ONCE, id: "second" }]);
    expect(server.sessions.size).toBe(1);
    await rig.connect({ username: "new", password: "secret", concurrency: 1 });
    await rig.runSteps([ONCE]);
    expect(server.messages.map(({ user }) => user)).toEqual(["old", "old", "new"]);
  });

  test.each([421, 451, 554])("that end with a %s after some messages cost no attempt", async (refusal) => {
    const server = await startCountingServer({ messagesPerSession: 2, refusal });
    const rig = await rigFor(server);
    const run = await rig.runSteps([..."abcde"].map((id) => ({ ...ONCE, id })));
    expect([run.status, server.messages.length, server.sessions.size]).toEqual(["succeeded", 5, 3]);
  });

  test("that the server has dropped cost no attempt", async () => {
    const used = new Set();
    const dropSecond = (socket) => (used.has(socket) ? socket.destroy() : used.add(socket) && "250 OK");
    const server = await startScriptedServer({ MAIL: dropSecond });
    const run = await (await rigFor(server)).runSteps([ONCE, { ...ONCE, id: "second" }]);
    expect([run.status, server.count(".")]).toEqual(["succeeded", 2]);
  });

  test("are closed in good order once they are idle", async () => {
    const server = await startScriptedServer({});
    await (await rigFor(server)).runSteps([ONCE]);
    await expect.poll(() => [server.count("QUIT"), server.sockets[0].closed]).toEqual([1, true]);
  });

  test("wait for another node's idle one to close", async () => {
    const server = await startMailServer({ maxClients: 1 });
    const nodes = [await rigFor(server), await rigFor(server)];
    for (const node of nodes) expect((await node.runSteps([ONCE])).status).toBe("succeeded");
  });

  test("carry nothing over from a message whose recipient was refused", async () => {
    const onRcptTo = ({ address }, _session, done) => done(address.startsWith("gone") ? smtpReply(550, "No") : null);
    const server = await startMailServer({ onRcptTo });
    const steps = [
      { ...ONCE, to: "gone@example.org", on_error: "second" },
      { ...ONCE, id: "second" },
    ];
    expect((await (await rigFor(server)).runSteps(steps)).status).toBe("succeeded");
    expect(server.messages.map(({ to }) => to)).toEqual([["ada@example.org"]]);
  });
});

describe("the reply to the end of the data", () => {
  async function awaitReply(step) {
    const server = await startSilentServer();
    const rig = await rigFor(server);
    await rig.publish(onEvent({ event: "news" }, [step]));
    const { id } = await rig.start();
    return { server, rig, id, socket: await server.hasData };
  }

  test("may take longer than the timeout for sending, and one copy goes out", async () => {
    const { server, rig, id, socket } = await awaitReply(MAIL);
    await rig.runFor("35s");
    socket.write("250 Queued\r\n");
    const run = await rig.quiet(id);
    expect([run.status, run.steps[0].attempts.length, server.count(".")]).toEqual(["succeeded", 1, 1]);
    expect(rig.sent[0].options.replyTimeoutMs).toBe(600_000);
  });

  test("counts toward a timeout that the step sets", async () => {
    const { rig, id } = await awaitReply({ ...ONCE, timeout: "5s" });
    await rig.runFor("5s");
    expect((await rig.quiet(id)).error.code).toBe("timeout");
  });

  test("is not waited for when the server stops", async () => {
    const { rig, id } = await awaitReply(MAIL);
    await rig.runFor("35s");
    rig.onSend = () => {};
    rig.sent[0].signal.abort();
    expect((await rig.quiet(id)).steps[0].attempts[0].status).toBe("interrupted");
  });

  test("that never comes leaves the outcome unknown", async () => {
    const { rig } = await awaitReply(MAIL);
    const [{ input, options }] = rig.sent;
    expect(await rig.actions.perform("email", input, new Signal(), { ...options, replyTimeoutMs: 1 })).toMatchObject({
      error: { code: "timeout", message: expect.stringContaining("may deliver it") },
      unknownLimit: 2,
    });
  });

  test.each([
    [".", 2],
    ["RCPT", undefined],
  ])("decides whether a connection that breaks at %s leaves the outcome unknown", async (command, unknownLimit) => {
    const server = await startScriptedServer({ [command]: (socket) => socket.destroy() });
    const rig = await rigFor(server);
    await rig.runSteps([ONCE]);
    const [{ input, options }] = rig.sent;
    const result = await rig.actions.perform("email", input, new Signal(), options);
    expect([result.error.code, result.isRetryable, result.unknownLimit]).toEqual(["network_error", true, unknownLimit]);
    expect(server.count(command)).toBe(2);
  });
});

describe("a STARTTLS that is answered with 454", () => {
  const script = { EHLO: "250-mail\r\n250-STARTTLS\r\n250 AUTH PLAIN", STARTTLS: "454 TLS not available" };

  test("is done without where it is optional, with the login", async () => {
    const server = await startScriptedServer(script);
    const rig = await rigFor(server, { tls: "optional", username: "ada", password: "secret" });
    expect((await rig.runSteps([ONCE])).status).toBe("succeeded");
    expect(["STARTTLS", "AUTH", "."].map(server.count)).toEqual([1, 1, 1]);
  });

  test("lets nothing out where it is required, and is tried again", async () => {
    const server = await startScriptedServer(script);
    const rig = await rigFor(server, { tls: "required", username: "ada", password: "secret" });
    const run = await rig.runSteps([MAIL]);
    expect([run.status, run.steps[0].attempts[0].error.code]).toEqual(["waiting", "tls_required"]);
    expect(["AUTH", "MAIL"].map(server.count)).toEqual([0, 0]);
  });
});

describe("the greeting", () => {
  test.each([
    ["node1.example.net", "node1.example.net"],
    ["3f2a9c81d0b4", "example.com"],
    ["localhost", "example.com"],
    ["localhost.localdomain", "example.com"],
    ["Adas-MacBook.local", "example.com"],
    ["ip-10-0-0-1.ec2.internal", "example.com"],
    ["10.0.0.1", "example.com"],
  ])("of the machine %s is %s", (hostname, name) => {
    expect(greetingName(hostname, { from: "Desk <desk@example.com>" })).toBe(name);
  });

  test("reaches the server as a domain name", async () => {
    const server = await startCountingServer();
    await (await rigFor(server)).runSteps([ONCE]);
    expect([...server.sessions.values()]).toEqual([expect.stringMatching(/^([a-z\d-]+\.)+[a-z]{2,}$/)]);
  });
});

describe("a Message-ID", () => {
  const idOf = ({ raw }) => /^Message-ID:\s+(.*)/m.exec(raw)[1];

  test.each([
    [undefined, "example.com"],
    ["Shop <shop@Bücher.example>", "xn--bcher-kva.example"],
    ["{{ trigger.data.from }}", "mapped.example"],
    ["{{ trigger.data.none }}", "example.com"],
    ["{{ secrets.FROM }}", "example.com"],
  ])("from %s ends in %s", async (from, domain) => {
    const server = await startMailServer();
    const rig = await rigFor(server);
    await rig.put("/v1/secrets/FROM", { value: "desk@hidden.example" });
    const run = await rig.runSteps([{ ...MAIL, from }], { from: "a@mapped.example", none: null });
    const [{ input, output }] = run.steps;
    expect([idOf(server.messages[0]), input.message_id, output.message_id]).toEqual(
      Array(3).fill(`<${run.id}.mail@${domain}>`),
    );
  });

  test.each(["Hi", "{{ secrets.CODE }}"])("of %s stays when the sender changes between attempts", async (text) => {
    const server = await startMailServer({ reply: (count) => (count === 1 ? smtpReply(451, "Later") : null) });
    const rig = await rigFor(server);
    await rig.put("/v1/secrets/CODE", { value: "open-sesame" });
    const waiting = await rig.runSteps([{ ...MAIL, text }]);
    await rig.connect({ from: "desk@other.example" });
    await rig.goOn(waiting);
    expect(server.messages.map(idOf)).toEqual(Array(2).fill(`<${waiting.id}.mail@example.com>`));
  });

  test("of a test message ends in the connection's domain", async () => {
    const rig = await rigFor(await startMailServer());
    const { message_id } = await rig.post("/v1/connections/mail/test", { to: "ada@example.org" });
    expect(message_id).toMatch(/@example\.com>$/);
  });
});
