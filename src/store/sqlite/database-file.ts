import { closeSync, fsync, openSync } from "node:fs";
import { promisify } from "node:util";

/** The database as a plain file, for what SQLite has no call. */
export class DatabaseFile {
  readonly #path: string;
  #descriptor: number | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  get descriptor(): number {
    this.#descriptor ??= openSync(this.#path, "r+");
    return this.#descriptor;
  }

  flush(): Promise<void> {
    return promisify(fsync)(this.descriptor);
  }

  /** Only after the database, since closing any descriptor of a file ends all of the process's locks on it. */
  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }
}
