import { fork } from "node:child_process";
import { on, once } from "node:events";

const GIVE_UP_MS = 10 * 60_000;

export class Sink {
  static async start() {
    const child = fork(new URL("sink-process.js", import.meta.url));
    const [port] = await once(child, "message");
    return new Sink(child, port);
  }

  constructor(child, port) {
    this.child = child;
    this.host = `127.0.0.1:${port}`;
  }

  urlOf(name) {
    return `http://${this.host}/${name}`;
  }

  /** Waits for so many different posts to one path. A figure is worth nothing if one came early or twice. */
  async arrivals(name, wanted) {
    this.child.send({ name, wanted });
    for await (const [message] of on(this.child, "message", { signal: AbortSignal.timeout(GIVE_UP_MS) })) {
      if (message.name !== name) continue;
      if (message.repeats > 0 || message.lateness.some((ms) => ms < 0)) throw new Error("A post came early or twice.");
      return message;
    }
  }

  stop() {
    this.child.kill();
  }
}
