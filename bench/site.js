import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { Pool } from "undici";

export const CLI = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const KEY = "a-key-for-the-benchmark-and-nothing-else";
export const HEADERS = { authorization: `Bearer ${KEY}`, "content-type": "application/json" };
const CLOCK_TICK_MS = 10;

/** One `belfry serve`, on a data directory of its own. */
export class Site {
  static #all = new Set();
  /** As callers such as curl do, after each request. */
  closesConnections = false;
  #headersByRole = {};

  static async start(sink, ...flags) {
    const site = new Site(sink);
    await site.start(...flags);
    return site;
  }

  static async removeAll() {
    for (const site of Site.#all) await site.remove();
  }

  constructor(sink) {
    this.sink = sink;
    this.folder = mkdtempSync(join(tmpdir(), "belfry-bench-"));
    Site.#all.add(this);
  }

  async start(...flags) {
    const allowed = this.sink.hosts.flatMap((host) => ["--allow-host", host]);
    const args = [CLI, "serve", "--port", "0", "--data-dir", this.folder, ...allowed, ...flags];
    // With a proxy set, each new connection would first be checked against NO_PROXY.
    const inherited = Object.entries(process.env).filter(([name]) => !/_proxy$/i.test(name));
    const env = { ...Object.fromEntries(inherited), BELFRY_API_KEY: KEY, BELFRY_SECRET_KEY: KEY };
    this.child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
    this.ended = once(this.child, "close");
    const [greeting] = await Promise.race([once(createInterface(this.child.stdout), "line"), this.ended]);
    if (typeof greeting !== "string") throw new Error("The server did not start.");
    this.url = greeting.split(" ").at(-1);
    this.pool = new Pool(this.url);
    // The database may have been replaced since the last start.
    this.#headersByRole = {};
    await this.get("/readyz");
  }

  async stop() {
    await this.pool?.destroy();
    this.child.kill();
    await this.ended;
  }

  async remove() {
    Site.#all.delete(this);
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }

  async get(path) {
    return (await this.#call("GET", path)).json();
  }

  /** With a role, it calls with an ordinary key of that role instead of the server's own. */
  async post(path, json, role) {
    await (await this.#call("POST", path, JSON.stringify(json), role)).dump({ limit: Infinity });
  }

  async put(path, json, role) {
    await (await this.#call("PUT", path, JSON.stringify(json), role)).dump({ limit: Infinity });
  }

  async delete(path) {
    await (await this.#call("DELETE", path, "{}")).dump({ limit: Infinity });
  }

  /** The bytes of an answer, which is not kept. */
  async sizeOf(path, role) {
    let bytes = 0;
    for await (const chunk of await this.#call("GET", path, undefined, role)) bytes += chunk.length;
    return bytes;
  }

  async metric(name) {
    const text = await (await this.#call("GET", "/metrics")).text();
    return Number(new RegExp(`^${name}\\S* (\\S+)`, "m").exec(text)[1]);
  }

  async ask(path, json) {
    return (await this.#call("POST", path, JSON.stringify(json))).json();
  }

  publish(...automations) {
    return this.post("/v1/publish", { automations });
  }

  get memoryMb() {
    return this.#status("VmRSS") / 1024;
  }

  get peakMemoryMb() {
    return this.#status("VmHWM") / 1024;
  }

  get cpuMs() {
    const [user, system] = this.#proc("stat").split(") ")[1].split(" ").slice(11, 13);
    return (Number(user) + Number(system)) * CLOCK_TICK_MS;
  }

  /** Whole only after a stop, which empties the write-ahead log into the file. */
  get diskBytes() {
    return statSync(join(this.folder, "belfry.db")).size;
  }

  /** The database's pages that hold data, while the server runs. */
  get usedBytes() {
    const database = new Database(join(this.folder, "belfry.db"), { readonly: true });
    const pragma = (name) => database.pragma(name, { simple: true });
    const bytes = (pragma("page_count") - pragma("freelist_count")) * pragma("page_size");
    database.close();
    return bytes;
  }

  #headersOf(role) {
    this.#headersByRole[role] ??= this.ask("/v1/keys", { name: `Benchmark ${role}`, role }).then(({ key }) => ({
      ...HEADERS,
      authorization: `Bearer ${key}`,
    }));
    return this.#headersByRole[role];
  }

  async #call(method, path, body, role) {
    const headers = role ? await this.#headersOf(role) : HEADERS;
    const response = await this.pool.request({ method, path, headers, body, reset: this.closesConnections });
    if (response.statusCode < 300) return response.body;
    throw new Error(`${path}: ${response.statusCode} ${await response.body.text()}`);
  }

  #status(name) {
    return Number(new RegExp(`${name}:\\s+(\\d+)`).exec(this.#proc("status"))[1]);
  }

  #proc(file) {
    return readFileSync(`/proc/${this.child.pid}/${file}`, "utf8");
  }
}
