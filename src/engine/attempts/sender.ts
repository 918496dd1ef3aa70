import type { Step } from "../../core/automation/automation.ts";
import type { Json } from "../../core/json.ts";
import { InvalidValue } from "../../core/problem.ts";
import { listsReadBy } from "../../core/run/lists.ts";
import { revealInput } from "../../core/run/reveal.ts";
import type { StepRecord } from "../../core/run/run.ts";
import type { ActionResult, ActionSettings, AttachmentContent, SendOptions } from "../../core/steps/action.ts";
import type { Mail } from "../../core/steps/email/email.ts";
import { requestOfPage } from "../../core/steps/http/pages.ts";
import type { Signal } from "../../core/steps/signal.ts";
import { quote } from "../../core/wording.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { ConnectionSender } from "../connections/connection-sender.ts";
import type { Environment } from "../environment.ts";
import { tokensFor } from "../links/attempt-tokens.ts";
import type { Secrets } from "../resources/secrets.ts";
import { Attachments } from "./attachments.ts";
import { Mask } from "./mask.ts";
import type { UnqueuedLimits } from "./unqueued-limits.ts";

/** In the run of a step's test, which is not stored. All tests thus share one part of the memory for large values. */
export const NO_AUTOMATION = 0;

/** Puts secrets and credentials into an attempt just before it leaves, and takes them out of what comes back. */
export class Sender {
  readonly #environment: Environment;
  readonly #secrets: Secrets;
  readonly #connections: ConnectionSender;
  readonly #attachments: Attachments;

  constructor(environment: Environment, secrets: Secrets, connections: ConnectionSender, limits: UnqueuedLimits) {
    this.#environment = environment;
    this.#secrets = secrets;
    this.#connections = connections;
    this.#attachments = new Attachments(environment, connections, limits);
  }

  /** Never rejects. */
  send(run: StoredRun, step: Step, signal: Signal): Promise<ActionResult> {
    const { connection, signedWith, timeoutMs } = step.action as ActionSettings;
    const { paging, addresses } = run.progress.step as StepRecord;
    const isAsStored = step.secrets.length === 0 && paging === undefined && addresses === undefined;
    if (isAsStored && connection === undefined && signedWith === undefined) {
      const { input } = run.progress.step as StepRecord;
      return this.#environment.perform(step.type, input, signal, { timeoutMs, automationId: run.automationId });
    }
    return this.#sendRevealed(run, step, signal).catch((error: unknown) => this.#explain(error, run));
  }

  async #sendRevealed(run: StoredRun, step: Step, signal: Signal): Promise<ActionResult> {
    const { connection, signedWith, timeoutMs, replyTimeoutMs, hasAttachments } = step.action as ActionSettings;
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
    // A test has no stored run, and its links keep their placeholders.
    const tokens =
      record.addresses && run.automationId !== NO_AUTOMATION
        ? await tokensFor(this.#environment, run, step, mask)
        : undefined;
    const { input: first, derived } =
      secrets.size > 0 || tokens
        ? revealInput(run, step, secrets, await this.#listsOf(run, step), tokens)
        : { input: record.input, derived: [] };
    const complete = (input: Json): Json => (record.paging ? requestOfPage(input, record.paging, secrets) : input);
    for (const [value, name] of derived) mask.addDerived(name, value);

    const options: SendOptions = { timeoutMs, replyTimeoutMs, automationId: run.automationId, reached: record.reached };
    if (signedWith !== undefined) options.signingSecret = await reveal(signedWith);
    const { workspaceId } = run;
    const send = (attachments?: AttachmentContent[]): Promise<ActionResult> =>
      connection === undefined
        ? this.#environment.perform(step.type, complete(first), signal, options)
        : this.#connections.send({ workspaceId, name: connection, stepType: step.type, complete }, first, signal, {
            ...options,
            attachments,
          });
    if (!hasAttachments) return mask.result(await send());
    const attempt = { run, mail: first as Mail, signal, options, send };
    const sending =
      run.automationId === NO_AUTOMATION ? this.#attachments.sendUnstored(attempt) : this.#attachments.send(attempt);
    return mask.result(await sending.catch((error: unknown) => this.#explain(error, run)));
  }

  async #listsOf(run: StoredRun, { expressions }: Step): Promise<Map<number, Json[]>> {
    const lists = new Map<number, Json[]>();
    for (const [, list] of listsReadBy(run, expressions))
      lists.set(list.position, await this.#environment.store.read.lists.read(run.id, list));
    return lists;
  }

  #explain(error: unknown, run: StoredRun): ActionResult {
    if (error instanceof InvalidValue) {
      return { outcome: "failed", error: { code: error.code, message: error.message }, isRetryable: false };
    }
    // The error's own message could quote a secret.
    this.#environment.log.error({ run: run.id, fault: (error as Error).name }, "An attempt could not be prepared.");
    const message = "Belfry could not read the step's secrets, its connection or its attachments.";
    return { outcome: "failed", error: { code: "internal_error", message }, isRetryable: true };
  }
}
