import type { ActionResult } from "../../core/steps/action.ts";
import { listWords, shorten } from "../../core/wording.ts";
import { certificateRefused, finalFailure, retryableFailure } from "../failure.ts";

/** What nodemailer adds to an error. */
export interface SmtpError extends Error {
  code?: string | undefined;
  command?: string | undefined;
  response?: string | undefined;
  responseCode?: number | undefined;
  recipient?: string | undefined;
  rejectedErrors?: SmtpError[] | undefined;
}

const REFUSALS_SHOWN = 3;

export function explainSmtpError(error: SmtpError, host: string): ActionResult {
  const { code, command, response, responseCode } = error;
  const failure = isFinal(error) ? finalFailure : retryableFailure;
  if (command === "STARTTLS" && responseCode !== undefined) {
    const fix = 'Use smtps://, or set the connection\'s "tls" to "optional" if the network can be trusted.';
    return failure("tls_required", `${host} does not offer encryption (${said(response)}). ${fix}`);
  }
  if (code === "EAUTH") {
    return failure("smtp_auth", `${host} refused the user and password: ${said(response ?? error.message)}`);
  }
  if (responseCode !== undefined) return failure("smtp_status", `${host} answered ${said(response)}`);
  if (code === "EENVELOPE" || code === "EMESSAGE") {
    return finalFailure("invalid_request", `The message cannot be sent: ${said(error.message)}`);
  }
  return retryableFailure("network_error", describeBreak(error, host));
}

/** `reached` are the places of those who have the message by now. */
export function explainRefusals(refusals: SmtpError[], host: string, reached: number[]): ActionResult {
  const shown = refusals.slice(0, REFUSALS_SHOWN).map(({ recipient, response }) => `${recipient} (${said(response)})`);
  const more = refusals.length > shown.length ? [`${refusals.length - shown.length} more`] : [];
  const others = reached.length > 0 ? " The other recipients have the message, and will not get it again." : "";
  return {
    outcome: "failed",
    error: { code: "smtp_status", message: `${host} refused ${listWords([...shown, ...more])}.${others}` },
    isRetryable: !refusals.every(isFinal),
    reached,
  };
}

function isFinal({ responseCode = 0 }: SmtpError): boolean {
  return responseCode >= 500;
}

function describeBreak({ code, message }: SmtpError, host: string): string {
  if (/certificate/i.test(message)) return certificateRefused(host, said(message));
  if (code === "ETLS" || /\b(SSL|TLS)\b/.test(message)) {
    return `The TLS handshake with ${host} failed. Port 465 usually takes smtps://, and 587 takes smtp://.`;
  }
  if (code === "EPROTOCOL") return `${host} did not answer in SMTP. Check the connection's scheme and port.`;
  return `The connection to ${host} ended early (${said(message)}). It may have received the message.`;
}

function said(response = ""): string {
  return shorten(response.replace(/\s+/g, " ").trim(), 200);
}
