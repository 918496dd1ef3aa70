import type { Json } from "../../core/json.ts";
import type { StateName, StateReads, StateWrites } from "../state.ts";
import { readValue } from "./paging.ts";
import type { Sql } from "./sql.ts";

export class SqlState implements StateReads, StateWrites {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async get<Value extends Json>(name: StateName): Promise<Value | undefined> {
    const text = await readValue<string>(this.#sql, "SELECT value FROM service_state WHERE name = ?", name);
    return text === undefined ? undefined : JSON.parse(text);
  }

  async set(name: StateName, value: Json): Promise<void> {
    const sql =
      "INSERT INTO service_state (name, value) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value";
    await this.#sql.run(sql, name, JSON.stringify(value));
  }
}
