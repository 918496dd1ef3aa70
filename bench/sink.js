import { fork } from "node:child_process";
import { on, once } from "node:events";

const GIVE_UP_MS = 10 * 60_000;

/** An HTTP server in a process of its own. */
class Endpoint {
  static async start(file) {
    const child = fork(new URL(file, import.meta.url));
    const [port] = await once(child, "message");
    return new Endpoint(child, port);
  }

  constructor(child, port) {
    this.child = child;
    this.host = `127.0.0.1:${port}`;
  }

  async ask(question) {
    this.child.send(question);
    for await (const [message] of on(this.child, "message", { signal: AbortSignal.timeout(GIVE_UP_MS) })) {
      if (message.name === question.name) return message;
    }
  }
}

export class Sink {
  static async start() {
    return new Sink(await Endpoint.start("sink-process.js"), await Endpoint.start("trouble-process.js"));
  }

  constructor(receiver, trouble) {
    this.receiver = receiver;
    this.trouble = trouble;
  }

  get hosts() {
    return [this.receiver.host, this.trouble.host];
  }

  urlOf(name) {
    return `http://${this.receiver.host}/${name}`;
  }

  /** For "hanging" or "large". */
  troubleUrlOf(name) {
    return `http://${this.trouble.host}/${name}`;
  }

  /** Waits for so many different posts to one path. A figure is worth nothing if one came early or twice. */
  async arrivals(name, wanted) {
    const message = await this.receiver.ask({ name, wanted });
    if (message.repeats > 0 || message.lateness.some((ms) => ms < 0)) throw new Error("A post came early or twice.");
    return message;
  }

  /** The requests to "hanging" or "large" since the last call. */
  async takeCount(name) {
    return (await this.trouble.ask({ name })).count;
  }

  stop() {
    this.receiver.child.kill();
    this.trouble.child.kill();
  }
}
