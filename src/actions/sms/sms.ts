import { isObject } from "../../core/json.ts";
import type { BirdSettings, Connection, TwilioSettings } from "../../core/resources/connection.ts";
import type { ActionResult } from "../../core/steps/action.ts";
import type { HttpResponse } from "../../core/steps/http/response.ts";
import type { Signal } from "../../core/steps/signal.ts";
import type { Sms } from "../../core/steps/sms.ts";
import { shorten } from "../../core/wording.ts";
import { finalFailure } from "../failure.ts";
import type { ActionSender, HttpAction, Outbound } from "../sender.ts";
import { bird } from "./bird.ts";
import type { Provider } from "./provider.ts";
import { twilio } from "./twilio.ts";

type SmsSettings = TwilioSettings | BirdSettings;

const PROVIDERS: Record<SmsSettings["type"], Provider<SmsSettings>> = { twilio, bird };

export function smsSender({ http }: Outbound): ActionSender {
  return {
    send: (input, signal, { connection }) => sendSms(http, input as Sms, connection as Connection<SmsSettings>, signal),
  };
}

async function sendSms(
  http: HttpAction,
  sms: Sms,
  connection: Connection<SmsSettings>,
  signal: Signal,
): Promise<ActionResult> {
  const provider = PROVIDERS[connection.settings.type];
  const result = await http.perform(provider.request(sms, connection), signal);
  if (result.outcome === "interrupted") return result;
  if (result.outcome === "failed" && result.unknownLimit) result.unknownLimit = provider.unknownLimit;
  if (result.output === undefined) return result;
  const { output, ...verdict } = result;
  const { status, body } = output as HttpResponse;
  const fields = isObject(body) ? body : {};
  if (verdict.outcome === "succeeded") {
    const id = fields[provider.idField];
    if (typeof id === "string") return { ...verdict, output: { message_id: id } };
    const message = `The answer (${status}) has no message id, so it may not be from ${provider.name}. Check the base URL.`;
    return { ...verdict, ...finalFailure("sms_status", message) };
  }
  const { code, message } = provider.readError(fields);
  const itsCode = typeof code === "string" || typeof code === "number" ? ` (error ${shorten(String(code), 50)})` : "";
  const words = typeof message === "string" && message !== "" ? `: ${shorten(message.replace(/\s+/g, " "), 300)}` : ".";
  return {
    ...verdict,
    error: { code: "sms_status", message: `${provider.name} answered ${status}${itsCode}${words}` },
    isRetryable: provider.isRetryable?.(status) ?? verdict.isRetryable,
    unknownLimit: provider.mayHaveSent?.(status) ? provider.unknownLimit : verdict.unknownLimit,
  };
}
