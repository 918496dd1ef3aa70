import type { StoredResource } from "../../store/resources.ts";
import type { Audit } from "../../store/store.ts";
import type { Environment } from "../environment.ts";
import type { Expectation } from "../expectation.ts";
import { deleteResource, saveResource } from "./resources.ts";

/** A workspace's secrets. Their values go in, and come out only to be used. */
export class Secrets {
  readonly #environment: Environment;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  set(
    workspaceId: number,
    name: string,
    value: string,
    expected?: Expectation,
    audit?: Audit,
  ): Promise<StoredResource> {
    const { store, clock, keyring } = this.#environment;
    const id = { workspaceId, kind: "secret" as const, name };
    return store.write(async (transaction) => {
      const sealed = await keyring.seal(transaction, id, value);
      return saveResource(transaction, { ...id, plain: null, sealed }, clock.now(), expected);
    }, audit);
  }

  delete(workspaceId: number, name: string, audit?: Audit): Promise<void> {
    return deleteResource(this.#environment.store, { workspaceId, kind: "secret", name }, audit);
  }

  /** For the server's own use. The value must reach no answer, history or log. */
  async reveal(workspaceId: number, name: string): Promise<string | undefined> {
    const found = await this.#environment.store.read.resources.find(workspaceId, "secret", name);
    return found?.sealed ? this.#environment.keyring.open(found, found.sealed) : undefined;
  }
}
