// What mails and text messages have in common: their result is an id, which a preview supposes.
import { z } from "zod";
import { isObject, type Json } from "../json.ts";
import type { StepRecord } from "../run/run.ts";
import { validOrThrow } from "../schema/validate.ts";
import type { Instant } from "../time/units.ts";
import type { ActionResult } from "./action.ts";
import type { ActionType } from "./action-type.ts";

export const MESSAGE: Omit<ActionType, "describe"> = {
  isMessage: true,
  describeResult: (output) => ({ id: (output as { message_id: string }).message_id }),
  sampleResult: "message_id: sample",
};

const supposedOutput = z.strictObject({
  message_id: z.string().optional(),
  error: z.strictObject({ code: z.string().optional(), message: z.string().optional() }).optional(),
});

/** A supposed `error` is final, which lets a preview take the step's `on_error` path. */
export function supposeSent(output: Json | undefined, _now: Instant, record?: StepRecord): ActionResult {
  const { message_id, error } = validOrThrow(supposedOutput, output ?? {});
  if (error) {
    const { code = "message_refused", message = "The message was refused." } = error;
    return { outcome: "failed", error: { code, message }, isRetryable: false };
  }
  const ownId = isObject(record?.input) ? record.input.message_id : undefined;
  return { outcome: "succeeded", output: { message_id: message_id ?? ownId ?? "preview" } };
}
