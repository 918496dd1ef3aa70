import type { SUBJECT_ROUTES } from "../../contract/routes/subjects.ts";
import type { ErasureView } from "../../contract/subjects.ts";
import { LIMITS } from "../../core/limits.ts";
import { newId } from "../../engine/ids.ts";
import type { Handlers } from "../handler.ts";
import type { Services } from "../services.ts";
import { viewSubject } from "../subject-view.ts";
import { tasksOf } from "../tasks.ts";

const NOT_OVERWRITTEN =
  "The rows are gone, but SQLite's files may still hold copies, since another program was reading them. Ask again when it has finished.";

export function subjectHandlers(services: Services): Handlers<typeof SUBJECT_ROUTES> {
  const { engine, access, clock, tasks } = services;
  return {
    getSubject: ({ workspaceId, caller, params: { subject }, query }) =>
      viewSubject(services, tasksOf(tasks, { caller }), { workspaceId, subject }, query),

    eraseSubject: async ({ workspaceId, caller, params: { subject }, audit }) => {
      const id = newId("erasure", clock.now(), Math.random);
      const { cancelled, removed, holders, sharedEvents, isOverwritten } = await engine.eraser.erase(
        { workspaceId, subject },
        {
          // It claims no idempotency key, so that a repeat of the request can finish an erasure that was cut off.
          begun: access.audit.of(caller, "subject.erasure_started", () => [{ target: id }]),
          done: audit(({ removed }) => [{ target: id, details: removed }]),
        },
      );
      const runsWith = (isParent: boolean): ErasureView["parent_runs"] =>
        holders.filter((each) => each.isParent === isParent).map(({ id, automation }) => ({ id, automation }));
      return {
        id,
        cancelled,
        removed,
        parent_runs: runsWith(true),
        other_runs: runsWith(false),
        shared_events: [...sharedEvents].slice(0, LIMITS.holdersNamed),
        warning: isOverwritten ? null : NOT_OVERWRITTEN,
      };
    },

    deleteRun: ({ workspaceId, params: { id }, audit }) => engine.eraser.deleteRun(workspaceId, id, audit()),

    // A sender's own id can name a person.
    deleteEvent: ({ workspaceId, params: { id }, audit }) =>
      engine.eraser.deleteEvent(
        workspaceId,
        id,
        audit(({ type }) => [{ target: null, details: { type } }]),
      ),
  };
}
