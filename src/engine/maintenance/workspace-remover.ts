import { Refusal, refuseAt } from "../../core/problem.ts";
import { connectionId } from "../../core/resources/connection.ts";
import type { Instant } from "../../core/time/units.ts";
import { MINUTE } from "../../core/time/units.ts";
import type { Actor } from "../../store/access.ts";
import type { Audit } from "../../store/store.ts";
import { FIRST_WORKSPACE_ID } from "../../store/store.ts";
import type { KeyValues, WorkspaceTable } from "../../store/workspace-rows.ts";
import type { Lifecycle } from "../automations/lifecycle.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import type { Environment } from "../environment.ts";
import type { LoopTask } from "../loop.ts";
import { pagesOf } from "../subjects/mentions.ts";
import { Stopper } from "../subjects/stopping.ts";

const STEP_MS = 50;
const MOST_ROWS = 500;

/** Deletes workspaces. A request stops all work and ends all access. The rows then go in small steps, over restarts too. */
export class WorkspaceRemover implements LoopTask {
  readonly name = "removal of deleted workspaces";
  readonly longestSleepMs = MINUTE;
  readonly #environment: Environment;
  readonly #stopper: Stopper;
  readonly #lifecycle: Lifecycle;
  readonly #onDeleted: () => void;
  #steps: AsyncGenerator<void> | undefined;

  constructor(environment: Environment, writer: BatchWriter, lifecycle: Lifecycle, onDeleted: () => void) {
    this.#environment = environment;
    this.#stopper = new Stopper(environment.store.read, writer);
    this.#lifecycle = lifecycle;
    this.#onDeleted = onDeleted;
  }

  /** Until its last commit, the caller can still ask again. `begun` is written before the first. */
  async delete(workspaceId: number, name: string, by: Actor, begun?: Audit): Promise<void> {
    const { store, log } = this.#environment;
    await store.write(async ({ access }) => {
      if (workspaceId === FIRST_WORKSPACE_ID)
        throw new Refusal(
          "conflict",
          "first_workspace",
          "The first workspace cannot be deleted, since the server's own key belongs to it.",
        );
      if (name !== (await access.workspaces.nameOf(workspaceId)))
        refuseAt(
          ["name"],
          "wrong_name",
          "This is not the workspace's name. Type it exactly, to confirm that this one is meant.",
        );
    }, begun);
    await this.#pauseAll(workspaceId, by);
    // An event that was accepted before the pause can still start a run.
    while ((await this.#stopper.cancel({ workspaceId }, { reason: "operator", id: null })) > 0);
    await store.write(async ({ workspaceRows, resources, watches }) => {
      for (const connection of await resources.names(workspaceId, "connection"))
        await watches.endHold(connectionId(workspaceId, connection));
      await workspaceRows.close(workspaceId);
    });
    log.info({ workspace: workspaceId, by: by.id }, "A workspace was deleted.");
    this.#onDeleted();
  }

  async pass(): Promise<Instant | null> {
    const { store, clock } = this.#environment;
    if (this.#steps === undefined) {
      const id = await store.read.workspaceRows.firstDeleted();
      if (id === undefined) return null;
      this.#steps = this.#remove(id);
    }
    // One that has thrown is done too, and the next pass begins anew.
    if ((await this.#steps.next()).done) this.#steps = undefined;
    return clock.now();
  }

  async #pauseAll(workspaceId: number, by: Actor): Promise<void> {
    const { store } = this.#environment;
    for await (const all of pagesOf((page) => store.read.automations.list(workspaceId, page)))
      for (const { name, state } of all)
        if (state === "active") await this.#lifecycle.setState(workspaceId, name, "paused", undefined, undefined, by);
  }

  /** Batches that were under way may write more, so it goes through the tables until it finds nothing. */
  async *#remove(workspaceId: number): AsyncGenerator<void> {
    const { store } = this.#environment;
    const tables = await store.read.workspaceRows.tables();
    for (let removed = 1; removed > 0; ) {
      removed = 0;
      await store.awaitBatches();
      for (const table of tables) removed += yield* this.#empty(workspaceId, table);
    }
    await store.write(({ workspaceRows }) => workspaceRows.remove(workspaceId));
    await store.overwriteDeleted();
  }

  /** A row can be bytes or megabytes, so each step takes more of them only if the last was quick. Gives how many. */
  async *#empty(workspaceId: number, table: WorkspaceTable): AsyncGenerator<void, number> {
    let [removed, limit] = [0, 1];
    for (let after: KeyValues | null | undefined; after !== null; yield) {
      const from: KeyValues | undefined = after;
      const startedAt = performance.now();
      const step = await this.#environment.store.write(({ workspaceRows }) =>
        workspaceRows.removeSome(workspaceId, table, from, limit),
      );
      if (performance.now() - startedAt > STEP_MS) limit = Math.ceil(limit / 2);
      else if (step.count === limit) limit = Math.min(2 * limit, MOST_ROWS);
      removed += step.count;
      after = step.next;
    }
    return removed;
  }
}
