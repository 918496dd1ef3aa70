import type { StoredAutomation } from "../store/automations.ts";
import type { Transaction } from "../store/store.ts";

/** The idempotency key of a request to start a run of the named automation. */
export interface StartKey {
  workspaceId: number;
  name: string;
  key: string;
}

/** Which runs a batch's idempotency keys have started. One query serves all of an automation's requests. */
export class StartKeys {
  readonly #runs: Transaction["runs"];
  readonly #expected: StartKey[] = [];
  readonly #runIds = new Map<number, Map<string, string>>();

  constructor(runs: Transaction["runs"]) {
    this.#runs = runs;
  }

  expect(keys: StartKey[]): void {
    this.#expected.push(...keys);
  }

  /** By key, for the keys expected. Whoever starts a run adds it, since it is not written yet. */
  async runIdsOf({ id, workspaceId, name }: StoredAutomation): Promise<Map<string, string>> {
    let runIds = this.#runIds.get(id);
    if (runIds === undefined) {
      const own = this.#expected.filter((each) => each.workspaceId === workspaceId && each.name === name);
      runIds = await this.#runs.idsByIdempotencyKey(
        id,
        own.map(({ key }) => key),
      );
      this.#runIds.set(id, runIds);
    }
    return runIds;
  }
}
