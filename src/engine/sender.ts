import type { Step } from "../core/automation/automation.ts";
import { InvalidValue } from "../core/problem.ts";
import type { Connection } from "../core/resources/connection.ts";
import { revealInput } from "../core/run/reveal.ts";
import type { StepRecord } from "../core/run/run.ts";
import type { ActionResult, ActionSettings, Means } from "../core/steps/action.ts";
import type { Signal } from "../core/steps/signal.ts";
import { quote } from "../core/wording.ts";
import type { StoredRun } from "../store/runs.ts";
import type { Connections } from "./connections.ts";
import type { Environment } from "./environment.ts";
import { Mask } from "./mask.ts";
import type { Secrets } from "./secrets.ts";

/** Puts secrets and credentials into an attempt just before it leaves, and takes them out of what comes back. */
export class Sender {
  readonly #environment: Environment;
  readonly #secrets: Secrets;
  readonly #connections: Connections;

  constructor(environment: Environment, secrets: Secrets, connections: Connections) {
    this.#environment = environment;
    this.#secrets = secrets;
    this.#connections = connections;
  }

  /** Never rejects. */
  send(run: StoredRun, step: Step, signal: Signal): Promise<ActionResult> {
    const { connection, signedWith } = step.action as ActionSettings;
    if (step.secrets.length === 0 && connection === undefined && signedWith === undefined) {
      return this.#environment.perform(step.type, (run.progress.step as StepRecord).input, signal);
    }
    return this.#sendRevealed(run, step, signal).catch((error: unknown) => this.#explain(error, run));
  }

  async #sendRevealed(run: StoredRun, step: Step, signal: Signal): Promise<ActionResult> {
    const { connection, signedWith } = step.action as ActionSettings;
    const record = run.progress.step as StepRecord;
    const mask = new Mask();
    const reveal = async (name: string): Promise<string> => {
      const value = await this.#secrets.reveal(run.workspaceId, name);
      if (value === undefined)
        throw new InvalidValue("unknown_secret", `There is no secret ${quote(name)}. Add it, and retry.`);
      mask.add(name, value);
      return value;
    };

    const secrets = new Map<string, string>();
    for (const name of step.secrets) secrets.set(name, await reveal(name));
    const { input, derived } =
      secrets.size > 0 ? revealInput(run, step, secrets) : { input: record.input, derived: [] };
    for (const [value, name] of derived) mask.addDerived(name, value);

    const means: Means = { reached: record.reached };
    if (signedWith !== undefined) means.signingSecret = await reveal(signedWith);
    if (connection !== undefined) {
      means.connection = await this.#connections.reveal(run.workspaceId, connection, step.type);
    }
    const result = mask.result(await this.#environment.perform(step.type, input, signal, means));
    return means.connection ? withoutCredentials(result, means.connection) : result;
  }

  #explain(error: unknown, run: StoredRun): ActionResult {
    if (error instanceof InvalidValue) {
      return { outcome: "failed", error: { code: error.code, message: error.message }, isRetryable: false };
    }
    // The error's own message could quote a secret.
    this.#environment.log.error({ run: run.id, fault: (error as Error).name }, "An attempt could not be prepared.");
    const message = "Belfry could not read the step's secrets or its connection.";
    return { outcome: "failed", error: { code: "internal_error", message }, isRetryable: true };
  }
}

/** A message that was sent has only an id for its result, which a short password must not spoil. */
export function withoutCredentials(result: ActionResult, { credentials }: Connection): ActionResult {
  if (result.outcome !== "failed" || credentials === undefined) return result;
  const mask = new Mask();
  mask.add("password", credentials.password);
  return mask.result(result);
}
