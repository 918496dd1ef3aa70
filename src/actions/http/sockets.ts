import type { Socket } from "node:net";
import { type buildConnector, errors } from "undici";

/** An agent's sockets. undici does not end one that is still connecting, which would keep the process alive. */
export class Sockets {
  readonly #open = new Set<Socket>();
  #isClosed = false;

  open(connect: buildConnector.connector, options: buildConnector.Options): Promise<Socket> {
    return new Promise((resolve, reject) => {
      if (this.#isClosed) throw new errors.ClientDestroyedError();
      const settle: buildConnector.Callback = (error, ready) => (error ? reject(error) : resolve(ready));
      // The connector returns its socket, though its type does not say so.
      const socket = connect(options, settle) as unknown as Socket;
      this.#open.add(socket.once("close", () => this.#open.delete(socket)));
    });
  }

  close(): void {
    this.#isClosed = true;
    for (const socket of this.#open) socket.destroy(new errors.ClientDestroyedError());
  }
}
