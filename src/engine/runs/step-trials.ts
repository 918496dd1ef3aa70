import type { Step } from "../../core/automation/automation.ts";
import { loadAutomation } from "../../core/automation/check.ts";
import type { StepTrial, StepTrialView } from "../../core/foresight/step-trial.ts";
import { viewStepTrial } from "../../core/foresight/step-trial.ts";
import type { Json } from "../../core/json.ts";
import type { Run, StepRecord } from "../../core/run/run.ts";
import { idempotencyKeyOf } from "../../core/run/run.ts";
import type { ActionSettings } from "../../core/steps/action.ts";
import { Signal } from "../../core/steps/signal.ts";
import { SECOND } from "../../core/time/units.ts";
import type { Audit } from "../../store/store.ts";
import { NO_AUTOMATION, type Sender } from "../attempts/sender.ts";
import type { UnqueuedLimits } from "../attempts/unqueued-limits.ts";
import type { Environment } from "../environment.ts";
import { newId } from "../ids.ts";
import type { TopicService } from "../topics/topic-service.ts";

/** The caller waits for the answer. */
const LONGEST_MS = 30 * SECOND;

/** What is sent cannot be rolled back, so one entry is stored before, and another says how it went. */
export interface StepTrialAudit {
  begun: Audit | undefined;
  done: Audit<StepTrialView> | undefined;
}

/** Sends one step in the way that a run would, in one attempt and with no run stored. */
export class StepTrials {
  readonly #environment: Environment;
  readonly #sender: Sender;
  readonly #limits: UnqueuedLimits;
  readonly #topics: TopicService;

  constructor(environment: Environment, sender: Sender, limits: UnqueuedLimits, topics: TopicService) {
    this.#environment = environment;
    this.#sender = sender;
    this.#limits = limits;
    this.#topics = topics;
  }

  newId(): string {
    return newId("test", this.#environment.clock.now(), this.#environment.random);
  }

  async send(workspaceId: number, trial: StepTrial, audit?: StepTrialAudit): Promise<StepTrialView> {
    const { store } = this.#environment;
    const record = trial.run.progress.step as StepRecord;
    const step = loadAutomation(trial.definition).steps.get(record.id) as Step;
    const { topic } = step.action as ActionSettings;
    if (topic)
      await this.#topics.assertSubscribed({ workspaceId, topic: topic.name, address: topic.addressOf(record.input) });
    record.input = await this.#completeInput(workspaceId, trial.run, step);
    const run = { ...trial.run, workspaceId, automationId: NO_AUTOMATION, version: 0, revision: 0, idempotency: null };
    const signal = new Signal();
    try {
      const result = await this.#limits.within(workspaceId, step.action?.connection, async () => {
        await store.write(async () => undefined, audit?.begun);
        return this.#sender.send(run, hurried(step), signal);
      });
      return await store.write(async () => viewStepTrial(trial, result), audit?.done);
    } finally {
      signal.release();
    }
  }

  async #completeInput(workspaceId: number, run: Run, step: Step): Promise<Json> {
    const { store, clock } = this.#environment;
    const { connection, withSender, withDate } = step.action as ActionSettings;
    const { input: simulated } = run.progress.step as StepRecord;
    const input = withDate?.(simulated, clock.now()) ?? simulated;
    if (withSender === undefined || connection === undefined) return input;
    const found = await store.read.resources.find(workspaceId, "connection", connection);
    return withSender(input, idempotencyKeyOf(run, step.id), (found?.plain as { from?: string } | undefined)?.from);
  }
}

function hurried(step: Step): Step {
  const action = step.action as NonNullable<Step["action"]>;
  return {
    ...step,
    action: { ...action, timeoutMs: Math.min(action.timeoutMs, LONGEST_MS), replyTimeoutMs: undefined },
  };
}
