import { execFileSync } from "node:child_process";
import dns from "node:dns";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { createActions } from "../../src/actions/actions.ts";
import { createClient } from "../../src/client/client.ts";
import { Signal } from "../../src/core/steps/signal.ts";
import { startAuthorizationServer } from "../support/authorization-server.ts";
import { belfry, serve } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { listenOnLoopback, startProxy } from "../support/proxy.ts";
import { manual } from "../support/rig.ts";
import { startEndpoint } from "../support/sending.ts";

const REAL_LOOKUP = dns.lookup;
const LOGIN = "ada:s3cret%2F@";
const BASIC = `Basic ${btoa("ada:s3cret/")}`;

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

/** "shop.test" is the endpoint's name. All of these tests' servers are on loopback, so that must be proxied too. */
async function through(proxy, { addresses = ["127.0.0.1"], allowHosts = ["shop.test"], ...variables } = {}) {
  const endpoint = await startEndpoint(() => [200, { sid: "SM1" }]);
  const found = addresses.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
  const lookup = vi
    .spyOn(dns, "lookup")
    .mockImplementation((host, ...rest) =>
      host === "shop.test" ? rest.at(-1)(null, found) : REAL_LOOKUP(host, ...rest),
    );
  const proxyVariables = { HTTP_PROXY: `http://${LOGIN}${proxy.host}`, NO_PROXY: "<-loopback>", ...variables };
  const actions = createActions({ allowHosts, proxyVariables, now: Date.now, userAgent: "Belfry/test" });
  onTestFinished(() => actions.close());
  const { port } = new URL(endpoint.url);
  const url = `http://shop.test:${port}`;
  const send = () => actions.perform("http", { method: "POST", url, headers: {}, body: "hi" }, new Signal());
  return { ...endpoint, actions, lookup, port, url, send };
}

function certificateFor(names) {
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "-"];
  const subject = ["-subj", `/CN=${names}`, "-addext", `subjectAltName=${names}`];
  return execFileSync("openssl", ["req", "-x509", ...key, ...subject], { stdio: "pipe" });
}

test("the tunnel goes to the address that the guard checked, and only the proxy sees its login", async () => {
  const proxy = await startProxy();
  const { send, requests, port, lookup } = await through(proxy);
  expect(await send()).toMatchObject({ outcome: "succeeded" });
  expect(proxy.asked).toEqual([{ target: `127.0.0.1:${port}`, host: `127.0.0.1:${port}`, login: BASIC }]);
  expect(lookup).toHaveBeenCalledTimes(1);
  expect(requests).toMatchObject([{ url: "/", body: "hi", headers: { host: `shop.test:${port}` } }]);
  expect(requests[0].headers).not.toHaveProperty("proxy-authorization");
});

test("a text message goes through the proxy", async () => {
  const proxy = await startProxy();
  const { actions, url } = await through(proxy);
  const settings = { type: "twilio", account_sid: "AC1", from: "+14155550100", base_url: url };
  const connection = { settings, credentials: { username: "AC1", password: "token" } };
  const result = await actions.perform("sms", { to: "+14155550123", text: "Hi" }, new Signal(), { connection });
  expect(result).toMatchObject({ output: { message_id: "SM1" } });
  expect(proxy.asked).toHaveLength(1);
});

test("the proxy is not asked for what the guard refuses", async () => {
  const proxy = await startProxy();
  const { send } = await through(proxy, { allowHosts: [] });
  expect(await send()).toMatchObject({ error: { code: "address_not_allowed" } });
  expect(proxy.asked).toEqual([]);
});

test("a name that only the proxy could resolve is not sent to it", async () => {
  const proxy = await startProxy();
  const { send, lookup } = await through(proxy);
  lookup.mockImplementationOnce((_host, _options, callback) =>
    callback(Object.assign(new Error(), { code: "ENOTFOUND" })),
  );
  expect((await send()).error.message).toMatch(/^DNS has no address for shop.test.* even with a proxy/);
  expect(proxy.asked).toEqual([]);
});

test.each(["", "<-loopback>,shop.test"])("with NO_PROXY %j, loopback is reached directly", async (NO_PROXY) => {
  const proxy = await startProxy();
  const { send } = await through(proxy, { NO_PROXY });
  expect(await send()).toMatchObject({ outcome: "succeeded" });
  expect(proxy.asked).toEqual([]);
});

test("the next address is tried if the proxy cannot reach one, but not after a wrong password", async () => {
  let status = 503;
  const proxy = await startProxy({ answer: (target) => (target.startsWith("[") ? 200 : status) });
  const first = await through(proxy, { addresses: ["::1", "127.0.0.1"] });
  expect(await first.send()).toMatchObject({ outcome: "succeeded" });
  expect(proxy.asked.map(({ target }) => target)).toEqual([`127.0.0.1:${first.port}`, `[::1]:${first.port}`]);
  status = 407;
  const second = await through(proxy, { addresses: ["::1", "127.0.0.1"] });
  expect(await second.send()).toMatchObject({ error: { code: "proxy_refused" } });
  expect(proxy.asked).toHaveLength(3);
});

test.each([
  ["407", () => 407, "proxy_refused", "It answered 407. Check the user and password in HTTP_PROXY."],
  [
    "403",
    () => 403,
    "proxy_refused",
    "It answered 403. Let it CONNECT to that address and port, or add the host to NO_PROXY.",
  ],
  ["502", () => 502, "network_error", "It answered 502."],
  ["hanging up", (_, socket) => void socket.end(), "network_error", "It closed the connection without an answer."],
  [
    "noise",
    (_, socket) => void socket.end("SSH-2.0\r\n"),
    "network_error",
    "It did not answer in HTTP. Check its scheme and port.",
  ],
])("a proxy's %s names it, and leaves no doubt that nothing was sent", async (_name, answer, code, cause) => {
  const proxy = await startProxy({ answer });
  const { send, port } = await through(proxy);
  const message = `The proxy http://${proxy.host} (HTTP_PROXY) opened no tunnel to shop.test:${port} at 127.0.0.1:${port}. ${cause}`;
  expect(await send()).toEqual({ outcome: "failed", error: { code, message }, isRetryable: code === "network_error" });
});

test("a proxy that is down, or whose certificate is unknown, is named", async () => {
  const down = await startProxy();
  const { send } = await through(down);
  await once(down.server.close(), "close");
  expect((await send()).error.message).toMatch(new RegExp(`^The proxy .* ${down.host} refused the connection`));
  const unknown = await startProxy({ pem: certificateFor("IP:127.0.0.1") });
  const secure = await through(unknown, { HTTP_PROXY: `https://${LOGIN}${unknown.host}` });
  expect((await secure.send()).error.message).toContain(`The TLS certificate of ${unknown.host} was not accepted`);
  expect(unknown.asked).toEqual([]);
});

test("a silent proxy is given up on, and closing does not wait for one", async () => {
  const proxy = await startProxy({ answer: () => undefined });
  const { send, actions } = await through(proxy);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const first = send();
  await once(proxy.server, "connect");
  vi.advanceTimersByTime(10_000);
  expect((await first).error.message).toMatch(/^The proxy .* It gave no answer within 10s\.$/);
  vi.useRealTimers();
  const second = send();
  const [, socket] = await once(proxy.server, "connect");
  await Promise.all([actions.close(), once(socket.resume(), "end")]);
  expect(await second).toMatchObject({ outcome: "failed" });
});

test("a server reaches https through an https proxy, and checks the certificate against the name", async () => {
  const cwd = scratchFolder();
  const [ofProxy, ofSite] = [certificateFor("IP:127.0.0.1"), certificateFor("DNS:localhost")];
  writeFileSync(join(cwd, "trusted.pem"), `${ofProxy}${ofSite}`);
  const proxy = await startProxy({ pem: ofProxy });
  const site = createServer({ key: ofSite, cert: ofSite }, ({ socket, headers }, response) =>
    response.end(`${socket.servername} ${headers.host}`),
  );
  const port = await listenOnLoopback(site);
  const env = {
    https_proxy: `https://${LOGIN}${proxy.host}`,
    no_proxy: "<-loopback>",
    NODE_EXTRA_CA_CERTS: "trusted.pem",
  };
  const server = await serve(["--allow-host", `127.0.0.1:${port}`], { cwd, env });
  onTestFinished(() => server.stop());
  const client = createClient({ url: server.url, apiKey: server.key });
  const call = (host) =>
    client.testStep({
      automation: manual([{ id: "call", type: "http", url: `https://${host}:${port}` }]),
      step: "call",
    });

  expect((await call("localhost")).output.body).toBe(`localhost localhost:${port}`);
  expect((await call("127.0.0.1")).error.message).toContain(`certificate of 127.0.0.1:${port} was not accepted`);
  expect(proxy.asked).toMatchObject(Array(2).fill({ target: `127.0.0.1:${port}`, login: BASIC }));
});

test("a server fetches its OAuth tokens through the proxy", async () => {
  const [proxy, issuer, api] = [
    await startProxy(),
    await startAuthorizationServer("https://example.com"),
    await startEndpoint(),
  ];
  const env = { HTTP_PROXY: `http://${LOGIN}${proxy.host}`, NO_PROXY: "<-loopback>" };
  const server = await serve(["--allow-host", issuer.host, "--allow-host", api.host], { cwd: scratchFolder(), env });
  onTestFinished(() => server.stop());
  const client = createClient({ url: server.url, apiKey: server.key });
  await client.setConnection("api", { type: "http", base_url: api.url, auth: issuer.ownCredentials });

  expect(await client.testConnection("api", { to: "/me" })).toMatchObject({ sent: true });
  expect(proxy.asked).toMatchObject([issuer.host, api.host].map((target) => ({ target, login: BASIC })));
  expect(await issuer.isValid(api.requests[0].headers.authorization.slice("Bearer ".length))).toBe(true);
});

test("a malformed variable refuses the start", async () => {
  const env = { HTTPS_PROXY: `socks5://${LOGIN}127.0.0.1:1` };
  const { status, stderr } = await belfry(["serve", "--port", "0"], { cwd: scratchFolder(), env });
  expect(status).not.toBe(0);
  expect(stderr).toContain("HTTPS_PROXY: Belfry cannot use a SOCKS proxy.");
  expect(stderr).not.toContain("s3cret");
});
