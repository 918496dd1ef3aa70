import type pg from "pg";

/** Each connection keeps a plan for each name. Filters can make any number of texts. */
const MOST_NAMES = 500;

/**
 * A named statement is parsed and planned once for each connection, which is most of the cost of a small batch.
 * A pooler such as PgBouncer may send the next transaction over another connection, so there none is named.
 */
export class StatementNames {
  readonly #names = new Map<string, string>();
  #isDirect = false;

  /** A pooler gives its clients a process id of its own making. */
  noteServerProcess(client: pg.ClientBase, pid: number): void {
    this.#isDirect = (client as pg.ClientBase & { processID: number }).processID === pid;
  }

  named<Config extends pg.QueryConfig>(config: Config): Config {
    if (!this.#isDirect || config.values === undefined) return config;
    let name = this.#names.get(config.text);
    if (name === undefined && this.#names.size < MOST_NAMES) {
      name = `belfry_${this.#names.size}`;
      this.#names.set(config.text, name);
    }
    return Object.assign(config, { name });
  }
}
