import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

// Slow enough that every fault meets actions in flight, and a few so slow that their leases are renewed.
const answerTimeMs = () => (randomInt(100) === 0 ? 4000 : randomInt(300));

/** Receives the actions. Each has a path of its own, so that repeats are found whatever their key and body. */
export class Sink {
  /** By path, in the order of arrival. */
  deliveries = new Map();
  #server = createServer(async (request, response) => {
    const at = Date.now();
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const path = decodeURIComponent(request.url);
    this.deliveries.set(path, [...this.to(path), { at, key: request.headers["idempotency-key"], body }]);
    setTimeout(() => response.end(), answerTimeMs());
  });

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
  }

  to(path) {
    return this.deliveries.get(path) ?? [];
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }
}
