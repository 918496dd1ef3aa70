import type { Json } from "../../core/json.ts";
import type { StateName, StateReads, StateWrites } from "../state.ts";
import { readValue } from "./paging.ts";
import type { Sql } from "./sql.ts";
import { sql } from "./statement.ts";

export class SqlState implements StateReads, StateWrites {
  readonly #db: Sql;

  constructor(db: Sql) {
    this.#db = db;
  }

  async get<Value extends Json>(name: StateName): Promise<Value | undefined> {
    const text = await readValue<string>(this.#db, sql`SELECT value FROM service_state WHERE name = ${name}`);
    return text === undefined ? undefined : JSON.parse(text);
  }

  async set(name: StateName, value: Json): Promise<void> {
    const statement = sql`
      INSERT INTO service_state (name, value) VALUES (${name}, ${JSON.stringify(value)})
      ON CONFLICT (name) DO UPDATE SET value = excluded.value`;
    await this.#db.send(statement);
  }
}
