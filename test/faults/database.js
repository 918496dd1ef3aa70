// A primary and its synchronous standby, with fsync on. The primary always has the same address.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort, PASSWORD, PostgresServer, query } from "../support/postgres-server.js";

const SETTINGS = ["fsync = on", "max_wal_size = 256MB", "wal_keep_size = 512MB", "wal_retrieve_retry_interval = 200ms"];

export class Database {
  #primary;
  #standby;

  async create() {
    this.#primary = await PostgresServer.create(SETTINGS);
    this.url = this.#primary.url();
    await this.addStandby();
  }

  query(sql, values) {
    return query(this.url, sql, values);
  }

  async addStandby() {
    const primary = this.#primary;
    const standby = new PostgresServer(await freePort());
    this.#standby = standby;
    await standby.run("pg_basebackup", "-d", this.url, "-D", standby.data, "--checkpoint=fast", "--no-sync");
    standby.configure([`primary_conninfo = 'host=127.0.0.1 port=${primary.port} user=belfry password=${PASSWORD}'`]);
    writeFileSync(join(standby.data, "standby.signal"), "");
    await standby.start();
    await this.#untilStandby("state = 'streaming'");
    primary.configure(["synchronous_standby_names = '*'"]);
    await primary.run("pg_ctl", "reload", "-D", primary.data);
    await this.#untilStandby("sync_state = 'sync'");
  }

  /** Commits wait for the standby, so the database is back only once that is. */
  async restart(mode) {
    await this.#primary.stop(mode);
    await this.#primary.start();
    await this.#untilStandby("sync_state = 'sync'");
  }

  /** The primary crashes and its disk is lost. The nodes first find the standby read-only at its address. */
  async promote() {
    const [lost, standby] = [this.#primary, this.#standby];
    await lost.stop("immediate");
    await standby.stop("fast");
    standby.port = lost.port;
    standby.configure(["primary_conninfo = ''", "synchronous_standby_names = ''"]);
    await standby.start();
    await standby.run("pg_ctl", "promote", "-D", standby.data, "-w");
    [this.#primary, this.#standby] = [standby, lost];
  }

  async replaceLostServer() {
    await this.#standby.remove();
    await this.addStandby();
  }

  async remove() {
    await this.#primary?.remove();
    await this.#standby?.remove();
  }

  async #untilStandby(condition) {
    while ((await this.query(`SELECT 1 FROM pg_stat_replication WHERE ${condition}`)).length === 0) await sleep(100);
  }
}
