// The addresses that topics know a subject by.
import { setImmediate as yieldTurn } from "node:timers/promises";
import { isObject } from "../../core/json.ts";
import { InvalidValue } from "../../core/problem.ts";
import type { StepRecord } from "../../core/run/run.ts";
import { readAddress } from "../../core/topics/address.ts";
import type { SubjectId } from "../../store/erasure.ts";
import type { Reads } from "../../store/store.ts";

/** In its standard spelling. Undefined unless the step is a message with a topic. */
export function topicAddressOf({ input }: Pick<StepRecord, "input">): { topic: string; address: string } | undefined {
  if (!isObject(input) || typeof input.topic !== "string") return undefined;
  const address = standardAddress(input.to);
  return address === undefined ? undefined : { topic: input.topic, address };
}

/** Also those that its runs have not written to because of an opt-out, and the subject itself if it is an address. */
export async function addressesOf({ erasure, runs }: Reads, subject: SubjectId, runIds: string[]): Promise<string[]> {
  if (!(await erasure.hasRecipients(subject.workspaceId))) return [];
  const all = [standardAddress(subject.subject), ...(await erasure.addressesOf(subject))];
  for (const id of runIds) {
    const { run, history = [] } = (await runs.findWithHistory(id)) ?? {};
    for (const record of [...history, run?.progress.step])
      all.push(record ? topicAddressOf(record)?.address : undefined);
    await yieldTurn();
  }
  return [...new Set(all.filter((address) => address !== undefined))];
}

function standardAddress(text: unknown): string | undefined {
  try {
    return readAddress(text);
  } catch (error) {
    if (error instanceof InvalidValue) return undefined;
    throw error;
  }
}
