import type { Json } from "../core/json.ts";
import { InvalidValue, refuseAt } from "../core/problem.ts";
import { type ConnectionSettings, STEP_TYPE_OF } from "../core/resources/connection.ts";
import { type ActionResult, timedOut } from "../core/steps/action.ts";
import { parseMailbox, writeMailbox } from "../core/steps/email/address.ts";
import { type Mail, messageIdFor } from "../core/steps/email/email.ts";
import { Signal } from "../core/steps/signal.ts";
import { parsePhoneNumber, type Sms } from "../core/steps/sms.ts";
import { formatInstant } from "../core/time/timestamp.ts";
import { type Instant, SECOND } from "../core/time/units.ts";
import type { Connections } from "./connections.ts";
import type { Environment } from "./environment.ts";
import { newId } from "./ids.ts";
import { existingResource } from "./resources.ts";
import { withoutCredentials } from "./sender.ts";

const TIMEOUT_MS = 20 * SECOND;

/** Sends a test message in the way that a step would, in one attempt and with no run. */
export async function tryConnection(
  { store, clock, random, perform }: Environment,
  connections: Connections,
  { workspaceId, name, to }: { workspaceId: number; name: string; to: string },
): Promise<ActionResult> {
  const { plain } = await existingResource(store.read, { workspaceId, kind: "connection", name });
  const stepType = STEP_TYPE_OF[(plain as ConnectionSettings).type];
  const key = `${newId("test", clock.now(), random)}:test`;
  const signal = new Signal();
  const cancelTimeout = clock.setTimer(TIMEOUT_MS, () => signal.abort());
  try {
    const input: Json = stepType === "email" ? testMail(name, to, key, clock.now()) : testSms(name, to, key);
    const connection = await connections.reveal(workspaceId, name, stepType);
    const result = await perform(stepType, input, signal, { connection });
    return result.outcome === "interrupted" ? timedOut(TIMEOUT_MS) : withoutCredentials(result, connection);
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    return refuseAt(error.code === "invalid_address" ? ["to"] : [], error.code, error.message);
  } finally {
    cancelTimeout();
  }
}

function testMail(connection: string, to: string, key: string, now: Instant): Mail {
  return {
    connection,
    to: writeMailbox(parseMailbox(to)),
    subject: "A test from Belfry",
    text: testText(connection),
    message_id: messageIdFor(key),
    date: formatInstant(now),
  };
}

function testSms(connection: string, to: string, key: string): Sms {
  return { connection, to: parsePhoneNumber(to), text: testText(connection), idempotency_key: key };
}

function testText(connection: string): string {
  return `This is a test from Belfry. The connection "${connection}" works.`;
}
