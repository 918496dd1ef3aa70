// The driver ends each statement with a Sync message, which makes the server flush its answer and wake this process.
// Here, statements that are sent together share one Sync, so a phase of a batch is one write and one answer.
// The messages are those of https://www.postgresql.org/docs/current/protocol-flow.html#PROTOCOL-FLOW-PIPELINING.
import type pg from "pg";
import type { List } from "../sql/statement.ts";
import { TYPES } from "./connections.ts";
import { listText } from "./lateral.ts";
import type { Answer, Statement } from "./postgres-sql.ts";

/** From this size on, messages leave at once. The server then works on them while the next are being made. */
const HELD_BYTES = 4096;

interface Sent {
  statement: Statement;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

interface Column extends pg.FieldDef {
  parse(text: string): unknown;
}

/** The statements of one connection, in order. If one fails, so do all that were sent with it and come after it. */
export class Pipeline {
  readonly client: pg.PoolClient;
  /** The columns of each statement that the server has prepared, by its name. */
  readonly #prepared = new Map<string, Column[]>();
  #last: Exchange | undefined;

  constructor(client: pg.PoolClient) {
    this.client = client;
  }

  send(statement: Statement): Promise<Answer> {
    if (this.#last === undefined || this.#last.isClosed) this.#last = this.#begin(this.#last);
    const exchange = this.#last;
    return new Promise((resolve, reject) => exchange.add({ statement, resolve, reject }));
  }

  /** The driver takes one at a time. */
  #begin(earlier: Exchange | undefined): Exchange {
    const exchange = new Exchange(this.#prepared);
    const submit = (): void => void this.client.query(exchange);
    if (earlier === undefined || earlier.hasEnded) submit();
    else earlier.onEnd = submit;
    return exchange;
  }
}

/** The statements up to one Sync, and their answers. The driver calls `submit`, `callback` and the `handle` methods. */
class Exchange implements pg.Submittable {
  isClosed = false;
  hasEnded = false;
  onEnd: (() => void) | undefined;
  readonly #prepared: Map<string, Column[]>;
  readonly #sent: Sent[] = [];
  readonly #answers: Answer[] = [];
  #connection: pg.Connection | undefined;
  #columns: Column[] | undefined;
  #rows: unknown[] = [];

  constructor(prepared: Map<string, Column[]>) {
    this.#prepared = prepared;
  }

  add(sent: Sent): void {
    this.#sent.push(sent);
    if (this.#connection) this.#write(this.#connection, sent.statement);
  }

  submit(connection: pg.Connection): void {
    this.#connection = connection;
    connection.stream.cork();
    for (const { statement } of this.#sent) this.#write(connection, statement);
    // After the promises that are ready, since they may bring more statements.
    process.nextTick(() => {
      this.isClosed = true;
      connection.sync();
      connection.stream.uncork();
    });
  }

  callback = (error?: unknown): void => {
    this.isClosed = this.hasEnded = true;
    for (const [index, { resolve, reject }] of this.#sent.entries()) {
      const answer = this.#answers[index];
      if (answer) resolve(answer);
      else reject(error);
    }
    this.onEnd?.();
  };

  handleRowDescription({ fields }: { fields: pg.FieldDef[] }): void {
    this.#columns = fields.map((field) => ({ ...field, parse: TYPES.getTypeParser(field.dataTypeID) }));
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    const columns = this.#presentColumns();
    const values = fields.map((text, index) => (text === null ? null : (columns[index] as Column).parse(text)));
    if (this.#present.rowMode === "array") this.#rows.push(values);
    else {
      const row: Record<string, unknown> = {};
      for (let index = 0; index < values.length; index++) row[(columns[index] as Column).name] = values[index];
      this.#rows.push(row);
    }
  }

  /** The text is as in "INSERT 0 12", "SELECT 3" or "COMMIT". */
  handleCommandComplete({ text }: { text: string }): void {
    const [{ name }, fields, words] = [this.#present, this.#presentColumns(), text.split(" ")];
    if (name !== undefined) this.#prepared.set(name, fields);
    this.#answers.push({ command: words[0] as string, rowCount: Number(words.at(-1)) || 0, fields, rows: this.#rows });
    this.#columns = undefined;
    this.#rows = [];
  }

  handleError(error: unknown): void {
    this.callback(error);
  }

  handleReadyForQuery(): void {
    this.callback();
  }

  #write(connection: pg.Connection, { name = "", text, values = [] }: Statement): void {
    const isNew = !this.#prepared.has(name);
    // One that failed after it was parsed has its name already.
    if (isNew && name !== "") connection.close({ type: "S", name }, true);
    if (isNew) connection.parse({ name, text, types: [] }, true);
    connection.bind({ statement: name, values: values.map(toParameter) }, true);
    if (isNew) connection.describe({ type: "P" }, true);
    connection.execute(null, true);
    if (connection.stream.writableLength < HELD_BYTES) return;
    connection.stream.uncork();
    connection.stream.cork();
  }

  get #present(): Statement {
    return (this.#sent[this.#answers.length] as Sent).statement;
  }

  #presentColumns(): Column[] {
    this.#columns ??= this.#prepared.get(this.#present.name ?? "") ?? [];
    return this.#columns;
  }
}

function toParameter(value: unknown): string | Buffer | null {
  if (value === null || value === undefined) return null;
  if (Buffer.isBuffer(value)) return value;
  return Array.isArray(value) ? listText(value as List) : String(value);
}
