// A rig whose actions are real, and loopback servers for them to reach.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";
import { onTestFinished } from "vitest";
import { createActions } from "../../src/actions/actions.ts";
import { manual, startRig } from "./rig.ts";

export async function startSendingRig(allowHosts: string[], options = {}) {
  const rig = await startRig(options);
  const actions = createActions({ allowHosts, now: () => rig.clock.now(), userAgent: "Belfry/test" });
  onTestFinished(() => actions.close());
  const inFlight = new Set();
  rig.onSend = ({ type, input, signal, options, resolve }) => {
    const sending = actions.perform(type, input, signal, options).then((result) => {
      inFlight.delete(sending);
      resolve(result);
    });
    inFlight.add(sending);
  };

  /** The run, once no attempt is in flight. */
  const quiet = async (id: string) => {
    do {
      await Promise.all(inFlight);
      await rig.settle();
    } while (inFlight.size > 0);
    return rig.run(id);
  };
  return Object.assign(rig, {
    actions,
    quiet,
    put: (url, body) => rig.succeed("PUT", url, body),
    async runSteps(steps, data = {}) {
      await rig.publish(manual(steps));
      return quiet((await rig.start({ data })).id);
    },
    /** Goes to the time at which a waiting run acts again. */
    async goOn(run) {
      await rig.skipTo(run.wake_at);
      await rig.runFor("0s");
      return quiet(run.id);
    },
  });
}

/**
 * `answer` gives `[status, body, headers]` for a request and its number. A body that is not text or bytes is sent as JSON.
 * With no status it hangs up.
 */
export async function startEndpoint(answer = () => [200]) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const request = {
      method: incoming.method,
      url: incoming.url,
      headers: incoming.headers,
      body: await text(incoming),
    };
    const [status, body = "", headers = {}] = answer(request, requests.push(request));
    if (status === undefined) return void response.destroy();
    const isText = typeof body === "string" || Buffer.isBuffer(body);
    response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers });
    response.end(isText ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const host = `127.0.0.1:${server.address().port}`;
  return { requests, host, url: `http://${host}` };
}

/** Steps that fetch a token and send it, at an endpoint that redirects them and hangs up once. */
export async function startTokenExchange() {
  const token = "fetched-0123456789";
  const endpoint = await startEndpoint(({ url, headers }, count) => {
    if (url === "/token") return [200, { access_token: token }];
    if (url === "/orders") return [301, "", { location: `/orders/?t=${token}` }];
    return count === 3 ? [] : [401, `Refused ${headers.authorization}`];
  });
  const headers = { Authorization: "Bearer {{ steps.login.body.access_token }}" };
  const steps = [
    { id: "login", type: "http", url: `${endpoint.url}/token` },
    { id: "order", type: "http", url: `${endpoint.url}/orders`, headers, json: {}, retry: { backoff: "1ms" } },
  ];
  return { ...endpoint, token, steps };
}

export const smtpReply = (responseCode: number, message: string) => Object.assign(new Error(message), { responseCode });

/** `messages` has all that were sent whole, and `reply` may refuse one. The rest are smtp-server's own options. */
export async function startMailServer({ reply = () => null, ...options } = {}) {
  const messages = [];
  const server = new SMTPServer({
    authOptional: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    logger: false,
    async onData(stream, { envelope, secure, user }, done) {
      const raw = await text(stream);
      const to = envelope.rcptTo.map(({ address }) => address);
      done(reply(messages.push({ from: envelope.mailFrom.address, to, raw, secure, user })));
    },
    ...options,
  });
  // A client that refuses the certificate breaks off, which the server reports.
  server.on("error", () => undefined);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => new Promise((closed) => server.close(closed)));
  const { port } = server.server.address();
  return { messages, port, host: `127.0.0.1:${port}`, url: `smtp://127.0.0.1:${port}` };
}
