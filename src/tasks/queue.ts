import { JsonText, stringifyJson } from "../core/json-text.ts";
import { LIMITS } from "../core/limits.ts";
import { InvalidInput } from "../core/problem.ts";
import type { Order, Outcome, TaskInput, TaskName, TaskResult } from "./tasks.ts";

interface Waiting {
  order: Order;
  since: number;
  settle(outcome: Promise<Outcome>): void;
}

/** The task was not begun, and may be asked for again. */
export class TasksBusy extends Error {
  constructor() {
    super("Too many checks, previews and files are waiting to be worked on. Nothing of this request was stored.");
  }
}

/** Gives `perform` one task at a time, of each caller in turn, so that one caller's many hold up nobody else's. */
export class TaskQueue {
  readonly #perform: (order: Order) => Promise<Outcome>;
  readonly #now: () => number;
  /** By caller, in the order of their turns. A task stays in its line until it is done. */
  readonly #lines = new Map<string, Waiting[]>();

  constructor(perform: (order: Order) => Promise<Outcome>, now: () => number = () => performance.now()) {
    this.#perform = perform;
    this.#now = now;
  }

  /** The result is left as text, since one that only goes on to the caller need not be parsed. */
  async run<Name extends TaskName>(
    caller: string,
    name: Name,
    input: TaskInput<Name>,
  ): Promise<JsonText<TaskResult<Name>>> {
    const line = this.#lines.get(caller) ?? [];
    if (line.length >= LIMITS.tasksOfCaller || this.#isOverdue(line[0])) throw new TasksBusy();
    const order = { name, input: stringifyJson(input) };
    const size = order.input.length;
    const all = [...this.#lines.values()].flat();
    // One caller gets half of the room.
    if (sizeOf(all) + size > LIMITS.taskBytesWaiting || sizeOf(line) + size > LIMITS.taskBytesWaiting / 2)
      throw new TasksBusy();
    const outcome = await new Promise<Outcome>((settle) => {
      line.push({ order, since: this.#now(), settle });
      this.#lines.set(caller, line);
      if (all.length === 0) void this.#work();
    });
    if ("problems" in outcome) throw new InvalidInput(outcome.problems);
    return new JsonText(outcome.result);
  }

  /** A map's iterator also reaches what is added meanwhile, so this goes on until every line is empty. */
  async #work(): Promise<void> {
    for (const [caller, line] of this.#lines) {
      const task = line[0] as Waiting;
      const outcome = this.#isOverdue(task) ? Promise.reject(new TasksBusy()) : this.#perform(task.order);
      await Promise.allSettled([outcome]);
      line.shift();
      this.#lines.delete(caller);
      if (line.length > 0) this.#lines.set(caller, line);
      task.settle(outcome);
    }
  }

  #isOverdue(task: Waiting | undefined): boolean {
    return task !== undefined && this.#now() - task.since > LIMITS.taskMs;
  }
}

function sizeOf(tasks: Waiting[]): number {
  return tasks.reduce((sum, { order }) => sum + order.input.length, 0);
}
