import type { Json } from "../../core/json.ts";
import { InvalidValue, refuseAt } from "../../core/problem.ts";
import { type ConnectionSettings, STEP_TYPE_OF, senderOf } from "../../core/resources/connection.ts";
import type { ActionResult } from "../../core/steps/action.ts";
import { Signal } from "../../core/steps/signal.ts";
import { findStepType } from "../../core/steps/step-types.ts";
import { SECOND } from "../../core/time/units.ts";
import type { Audit } from "../../store/store.ts";
import type { UnqueuedLimits } from "../attempts/unqueued-limits.ts";
import type { ConnectionSender } from "../connections/connection-sender.ts";
import type { Environment } from "../environment.ts";
import { newId } from "../ids.ts";
import { existingResource } from "./resources.ts";

const TIMEOUT_MS = 20 * SECOND;

/** A message cannot be rolled back, so one entry is stored before it is sent, and another says how it went. */
export interface TrialAudit {
  begun: Audit | undefined;
  done: Audit<ActionResult> | undefined;
}

/** Sends a test message or a GET in the way that a step would, in one attempt and with no run. */
export async function tryConnection(
  { store, clock, random }: Environment,
  { sender, limits }: { sender: ConnectionSender; limits: UnqueuedLimits },
  { workspaceId, name, to }: { workspaceId: number; name: string; to: string },
  audit?: TrialAudit,
): Promise<ActionResult> {
  const { plain } = await existingResource(store.read, { workspaceId, kind: "connection", name });
  const settings = plain as ConnectionSettings;
  const stepType = STEP_TYPE_OF[settings.type];
  const key = `${newId("test", clock.now(), random)}:test`;
  const signal = new Signal();
  try {
    const text = `This is a test from Belfry. The connection "${name}" works.`;
    const test = {
      connection: name,
      to,
      sender: senderOf(settings) ?? "",
      text,
      idempotencyKey: key,
      now: clock.now(),
    };
    const input = findStepType(stepType)?.action?.testInput?.(test) as Json;
    const result = await limits.within(workspaceId, name, async () => {
      await store.write(async () => undefined, audit?.begun);
      return sender.send({ workspaceId, name, stepType }, input, signal, { timeoutMs: TIMEOUT_MS });
    });
    return await store.write(async () => result, audit?.done);
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    return refuseAt(["invalid_address", "invalid_url"].includes(error.code) ? ["to"] : [], error.code, error.message);
  } finally {
    signal.release();
  }
}
