import type { FastifyRequest } from "fastify";
import type { JsonText } from "../core/json-text.ts";
import type { Check } from "../engine/automations/checker.ts";
import type { TaskQueue } from "../tasks/queue.ts";
import type { TaskInput, TaskName, TaskResult } from "../tasks/tasks.ts";

export type RunTask = <Name extends TaskName>(
  name: Name,
  input: TaskInput<Name>,
) => Promise<JsonText<TaskResult<Name>>>;

/** Runs tasks off the main thread, in the turns of the request's caller. */
export function tasksOf(tasks: TaskQueue, { caller }: Pick<FastifyRequest, "caller">): RunTask {
  return (name, input) => tasks.run(caller.actor.id, name, input);
}

export function checkBy(run: RunTask): Check {
  return async (request) => (await run("check", request)).parse();
}
