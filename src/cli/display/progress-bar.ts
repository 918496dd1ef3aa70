import { formatCount } from "../../core/limits.ts";

const WIDTH = 20;

/** Redraws one line on a terminal. Elsewhere, as in a log, it writes a line each time the bar grows. */
export class ProgressBar {
  readonly #unit: string;
  readonly #stream: NodeJS.WriteStream;
  #filled: number | undefined;

  constructor(unit: string, stream: NodeJS.WriteStream) {
    this.#unit = unit;
    this.#stream = stream;
  }

  show = (done: number, total: number): void => {
    const filled = Math.floor((WIDTH * done) / total);
    const line = `[${"#".repeat(filled).padEnd(WIDTH, "-")}] ${formatCount(done)} of ${formatCount(total)} ${this.#unit}`;
    if (this.#stream.isTTY) this.#stream.write(`\r${line}`);
    else if (filled !== this.#filled) this.#stream.write(`${line}\n`);
    this.#filled = filled;
  };

  end(): void {
    if (this.#stream.isTTY && this.#filled !== undefined) this.#stream.write("\n");
  }
}
