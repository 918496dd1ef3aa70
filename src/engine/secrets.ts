import type { StoredResource } from "../store/resources.ts";
import type { Environment } from "./environment.ts";
import { deleteResource, saveResource } from "./resources.ts";
import { Sealer } from "./sealer.ts";

/** A workspace's secrets. Their values go in, and come out only to be used. */
export class Secrets {
  readonly #environment: Environment;
  readonly #sealer: Sealer;

  constructor(environment: Environment) {
    this.#environment = environment;
    this.#sealer = new Sealer(environment.secretKey);
  }

  set(workspaceId: number, name: string, value: string): Promise<StoredResource> {
    const { store, clock } = this.#environment;
    const id = { workspaceId, kind: "secret" as const, name };
    const sealed = this.#sealer.seal(id, value);
    return store.write((transaction) => saveResource(transaction, { ...id, plain: null, sealed }, clock.now()));
  }

  delete(workspaceId: number, name: string): Promise<void> {
    return this.#environment.store.write((transaction) =>
      deleteResource(transaction, { workspaceId, kind: "secret", name }),
    );
  }

  /** For the server's own use. The value must reach no answer, history or log. */
  async reveal(workspaceId: number, name: string): Promise<string | undefined> {
    const found = await this.#environment.store.read.resources.find(workspaceId, "secret", name);
    return found?.sealed ? this.#sealer.open(found, found.sealed) : undefined;
  }
}
