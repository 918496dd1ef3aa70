// The nodes, and a caller that treats them as a load balancer would.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { request } from "undici";

const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const NODES = 3;
const ANSWER_TIMEOUT_MS = 5000;
const SHUN_MS = 4000;
const GIVE_UP_MS = 120_000;

export class Cluster {
  nodes = [];
  retries = 0;
  /** The nodes' log lines that tell of anything but a database that is away. */
  surprises = [];
  #database;
  #sink;
  #key = randomUUID();
  #folder = mkdtempSync(join(tmpdir(), "belfry-faults-"));
  #turn = 0;
  #fail;
  unexpectedExit = new Promise((_, fail) => {
    this.#fail = fail;
  });

  constructor(database, sink) {
    this.#database = database;
    this.#sink = sink;
  }

  start() {
    return Promise.all(Array.from({ length: NODES }, (_, index) => this.startNode(index)));
  }

  async startNode(index) {
    const env = {
      BELFRY_DATABASE_URL: this.#database.url,
      BELFRY_DATA_DIR: join(this.#folder, String(index)),
      BELFRY_ALLOW_HOST: new URL(this.#sink.url).host,
      BELFRY_API_KEY: this.#key,
      BELFRY_SECRET_KEY: this.#key,
    };
    const child = spawn(process.execPath, [CLI, "serve", "--port", "0"], { env });
    const node = { child, url: undefined, shunnedUntil: 0, isDoomed: false, ended: once(child, "close") };
    this.nodes[index] = node;
    createInterface(child.stderr).on("line", (line) => {
      if (!/"level":"info"|"type":"StoreUnavailable"/.test(line)) this.surprises.push(line);
    });
    void node.ended.then(() => node.isDoomed || this.#fail(new Error(`A node ended: ${this.surprises.join("\n")}`)));
    const [greeting] = await Promise.race([once(createInterface(child.stdout), "line"), this.unexpectedExit]);
    node.url = greeting.split(" ").at(-1);
  }

  killNode(index) {
    const node = this.nodes[index];
    node.isDoomed = true;
    node.child.kill("SIGKILL");
    return node.ended;
  }

  /** Repeats the request, on any node, until one acknowledges it. */
  async post(path, body, headers = {}) {
    for (const giveUpAt = Date.now() + GIVE_UP_MS; Date.now() < giveUpAt; this.retries++) {
      const node = this.#pick();
      const answer = await this.#send(node, path, body, headers).catch(() => undefined);
      if (answer?.status < 300) return answer.body;
      if (answer && answer.status !== 503) throw new Error(`${path}: ${JSON.stringify(answer.body)}`);
      if (!answer) node.shunnedUntil = Date.now() + SHUN_MS;
      await sleep(250);
    }
    throw new Error(`No node took ${path} within ${GIVE_UP_MS / 1000} s.`);
  }

  async remove() {
    await Promise.all(this.nodes.map((_, index) => this.killNode(index)));
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #pick() {
    const healthy = this.nodes.filter(({ url, shunnedUntil }) => url && shunnedUntil < Date.now());
    const choice = healthy.length > 0 ? healthy : this.nodes;
    return choice[this.#turn++ % choice.length];
  }

  async #send({ url }, path, body, headers) {
    const response = await request(url + path, {
      method: "POST",
      body: JSON.stringify(body),
      headers: { authorization: `Bearer ${this.#key}`, "content-type": "application/json", ...headers },
      signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS),
    });
    return { status: response.statusCode, body: await response.body.json() };
  }
}
