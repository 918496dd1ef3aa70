import type { Vars } from "../../core/run/variables.ts";
import type { StoredResource } from "../../store/resources.ts";
import type { Audit, Reads } from "../../store/store.ts";
import type { Environment } from "../environment.ts";
import type { Expectation } from "../expectation.ts";
import { deleteResource, saveResource } from "./resources.ts";

export async function varsOf({ resources }: Pick<Reads, "resources">, workspaceId: number): Promise<Vars> {
  const stored = await resources.all(workspaceId, "variable");
  return Object.fromEntries(stored.map(({ name, plain }) => [name, plain as string]));
}

/** A workspace's plain settings. A change reaches every step that a run enters after it. */
export class Variables {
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
    const { store, clock } = this.#environment;
    return store.write(
      (transaction) =>
        saveResource(
          transaction,
          { workspaceId, kind: "variable", name, plain: value, sealed: null },
          clock.now(),
          expected,
        ),
      audit,
    );
  }

  delete(workspaceId: number, name: string, audit?: Audit): Promise<void> {
    return deleteResource(this.#environment.store, { workspaceId, kind: "variable", name }, audit);
  }
}
