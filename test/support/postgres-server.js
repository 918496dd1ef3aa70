// A throwaway PostgreSQL server on loopback. Plain JavaScript, so that scripts can use it too.
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, chmodSync, chownSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { findPostgres } from "../../scripts/setup/postgres.js";

export const PASSWORD = "throwaway-password";

export async function query(url, sql, values) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql, values).finally(() => client.end())).rows;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await promisify(server.close).call(server);
  return port;
}

/** PostgreSQL refuses to run as root. */
export function unprivileged() {
  if (process.getuid?.() !== 0) return {};
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "nobody"])));
  return { uid, gid };
}

export class PostgresServer {
  /** `settings` are lines of postgresql.conf. */
  static async create(settings = []) {
    const server = new PostgresServer(await freePort());
    writeFileSync(join(server.folder, "password"), PASSWORD);
    chmodSync(join(server.folder, "password"), 0o644);
    await server.run(
      "initdb",
      "-D",
      server.data,
      "-U",
      "belfry",
      "-A",
      "password",
      "--pwfile=password",
      "-E",
      "UTF8",
      "--no-locale",
      "--no-sync",
    );
    server.configure(settings);
    await server.start();
    return server;
  }

  constructor(port) {
    this.port = port;
    this.folder = mkdtempSync(join(tmpdir(), "belfry-postgres-"));
    this.data = join(this.folder, "data");
    this.user = unprivileged();
    if (this.user.uid !== undefined) chownSync(this.folder, this.user.uid, this.user.gid);
  }

  url(database = "postgres") {
    return `postgres://belfry:${PASSWORD}@127.0.0.1:${this.port}/${database}`;
  }

  configure(settings) {
    const own = [`port = ${this.port}`, "listen_addresses = '127.0.0.1'", "unix_socket_directories = ''"];
    appendFileSync(join(this.data, "postgresql.conf"), `${[...own, ...settings].join("\n")}\n`);
  }

  run(program, ...args) {
    const env = { ...process.env, HOME: this.folder, PGPASSWORD: PASSWORD };
    return promisify(execFile)(join(findPostgres(), program), args, { ...this.user, cwd: this.folder, env });
  }

  start() {
    return this.run("pg_ctl", "start", "-D", this.data, "-l", "log", "-w");
  }

  /** "immediate" is a crash, after which the server recovers from its log. */
  stop(mode = "immediate") {
    return this.run("pg_ctl", "stop", "-D", this.data, "-m", mode, "-w");
  }

  async remove() {
    await this.stop().catch(() => undefined);
    rmSync(this.folder, { recursive: true, force: true });
  }
}
