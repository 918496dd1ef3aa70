// The built server and web app on a free port, for the length of one test.
// In the project "cluster" it is two nodes on PostgreSQL behind a TLS proxy.
import type { BrowserContext, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { startServer } from "../../../dist/server/server.js";
import { type BelfryClient, createClient } from "../../../src/client/client.ts";
import type { MemberRole } from "../../../src/contract/roles.ts";
import { parseDuration } from "../../../src/core/time/duration.ts";
import { systemClock } from "../../../src/engine/clock.ts";
import { isOnPostgres, newPostgresDatabase } from "../../support/database.ts";
import { scratchFolder } from "../../support/folder.ts";
import { type PageOptions, watchedPage } from "./browser.ts";
import { startTlsProxy } from "./tls-proxy.ts";

export { PHONE } from "./browser.ts";
export { inspect } from "./inspect.ts";

export const PASSWORD = "a password for tests";
const API_KEY = "a-key-for-browser-tests-0123456789";

/** The browser knows its compiled scripts by their addresses. So a test takes the port of the one before, if it is free. */
let lastPort = 0;
const portOf = (url: string) => Number(new URL(url).port);

interface AppOptions {
  /** What the server's and the pages' clocks show at first. They run on from there. Default: the real time. */
  now?: string;
  allowHosts?: string[];
}

export async function startApp(options: AppOptions = {}): Promise<App> {
  const app = new App(options);
  await app.start();
  onTestFinished(() => app.stop());
  return app;
}

class App {
  server: Awaited<ReturnType<typeof startServer>>;
  /** Where browsers go. */
  url = "";
  /** A node's own address, which needs no certificate. */
  nodeUrl = "";
  /** Has the server's own admin key, for seeding and for checking what a page did. */
  api: BelfryClient;
  /** Further settings of the server, for its next start. */
  settings = {};
  readonly dataDir = scratchFolder();
  readonly #allowHosts: string[];
  readonly #contexts: BrowserContext[] = [];
  #aheadMs: number;
  #databaseUrl: string | undefined;
  #running: { close(): Promise<void> }[] = [];

  constructor({ now, allowHosts = [] }: AppOptions) {
    this.#aheadMs = now ? Date.parse(now) - Date.now() : 0;
    this.#allowHosts = allowHosts;
  }

  now = () => Date.now() + this.#aheadMs;

  /** After `stop`, it comes back on the same port. */
  async start() {
    const listenOn = async (port: number) => {
      if (isOnPostgres) await this.#startCluster(port);
      else this.url = await this.#startNode({ port, dataDir: this.dataDir });
    };
    if (this.url) await listenOn(portOf(this.url));
    else await listenOn(lastPort).catch(() => listenOn(0));
    lastPort = portOf(this.url);
    this.api = createClient({ url: this.nodeUrl, apiKey: API_KEY });
  }

  async stop() {
    for (const each of this.#running.splice(0)) await each.close();
  }

  async #startCluster(port: number) {
    const nodeUrls: string[] = [];
    const proxy = await startTlsProxy(port, nodeUrls);
    this.#running.push(proxy);
    this.url = proxy.url;
    this.#databaseUrl ??= await newPostgresDatabase();
    const shared = {
      databaseUrl: this.#databaseUrl,
      publicUrl: this.url,
      trustedProxies: ["127.0.0.1"],
      secretKey: API_KEY,
    };
    const startNode = () => this.#startNode({ ...shared, port: 0, dataDir: scratchFolder() });
    nodeUrls.push(await startNode(), await startNode());
  }

  async #startNode(own: object) {
    const usual = {
      host: "127.0.0.1",
      retentionMs: parseDuration("30d"),
      logLevel: "error",
      demo: false,
      apiKey: API_KEY,
    };
    this.server = await startServer(
      { ...usual, allowHosts: this.#allowHosts, ...this.settings, ...own },
      { ...systemClock, now: this.now },
    );
    this.#running.push(this.server);
    this.nodeUrl = this.server.url;
    return this.nodeUrl;
  }

  /** Moves the clocks forward. The engine notices within a second. */
  async skip(duration: string) {
    this.#aheadMs += parseDuration(duration);
    await Promise.all(this.#contexts.map((context) => context.clock.setSystemTime(this.now())));
  }

  async publish(definition: object) {
    return (await this.api.publishAll({ automations: [definition] })).automations[0];
  }

  /** A blank page in a browser where nobody is signed in. */
  async visitor(options?: PageOptions): Promise<Page> {
    const page = await watchedPage(this.url, options);
    this.#contexts.push(page.context());
    await page.clock.setSystemTime(this.now());
    return page;
  }

  /** A page at `path`, signed in as ROLE@example.com. Ask once for each role. */
  async signIn(role: MemberRole, path: string, options?: PageOptions): Promise<Page> {
    const page = await this.visitor(options);
    const { url } = await this.api.invite({ email: `${role}@example.com`, role });
    const answer = await page.request.post("/v1/links/invite", {
      headers: { origin: this.url },
      data: { token: new URL(url).hash.slice(1), name: `Ada the ${role}`, password: PASSWORD },
    });
    expect(answer.ok(), await answer.text()).toBe(true);
    await page.goto(path);
    return page;
  }
}
