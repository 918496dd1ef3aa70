import type { Environment } from "./environment.ts";
import { Sealer } from "./sealer.ts";

/** A workspace's secrets. Their values go in, and come out only to be used. */
export class Secrets {
  readonly #environment: Environment;
  readonly #sealer: Sealer;

  constructor(environment: Environment) {
    this.#environment = environment;
    this.#sealer = new Sealer(environment.secretKey);
  }

  /** For the server's own use. The value must reach no answer, history or log. */
  async reveal(workspaceId: number, name: string): Promise<string | undefined> {
    const found = await this.#environment.store.read.resources.find(workspaceId, "secret", name);
    return found?.sealed ? this.#sealer.open(found, found.sealed) : undefined;
  }
}
