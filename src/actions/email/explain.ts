import { type ActionResult, UNKNOWN_LIMIT } from "../../core/steps/action.ts";
import { formatDuration } from "../../core/time/duration.ts";
import { listWords, shorten } from "../../core/wording.ts";
import { certificateRefused, finalFailure, retryableFailure, unknownOutcome } from "../failure.ts";

/** What nodemailer adds to an error. */
export interface SmtpError extends Error {
  code?: string | undefined;
  command?: string | undefined;
  response?: string | undefined;
  responseCode?: number | undefined;
  recipient?: string | undefined;
  rejectedErrors?: SmtpError[] | undefined;
}

/** The reply with which a server ends a session, as when it has too many. */
export const CLOSING = 421;

const REFUSALS_SHOWN = 3;
const MAY_DELIVER = "It had the whole message, and may deliver it.";

/** `isSent` tells whether the data was sent in full. */
export function explainSmtpError(error: SmtpError, host: string, isSent: boolean): ActionResult {
  const { code, command, response, responseCode } = error;
  const failure = isFinal(error) ? finalFailure : retryableFailure;
  if (command === "STARTTLS" && responseCode !== undefined && responseCode !== CLOSING) {
    const fix = 'Use smtps://, or set the connection\'s "tls" to "optional" if the network can be trusted.';
    return failure("tls_required", `${host} does not offer encryption (${said(response)}). ${fix}`);
  }
  if (code === "EAUTH") {
    // After a refused token, nodemailer reports only that it cannot make another.
    if (command === "AUTH XOAUTH2")
      return (responseCode === undefined ? finalFailure : failure)(
        "smtp_auth",
        `${host} refused the access token. ${said(response)}`.trim(),
      );
    return failure("smtp_auth", `${host} refused the user and password: ${said(response ?? error.message)}`);
  }
  if (responseCode !== undefined) return failure("smtp_status", `${host} answered ${said(response)}`);
  if (isSent) {
    const message = `The connection to ${host} ended early (${said(error.message)}). ${MAY_DELIVER}`;
    return unknownOutcome("network_error", message, UNKNOWN_LIMIT.withoutKey);
  }
  if (code === "EENVELOPE" || code === "EMESSAGE") {
    return finalFailure("invalid_request", `The message cannot be sent: ${said(error.message)}`);
  }
  return retryableFailure("network_error", describeBreak(error, host));
}

export function explainSilence(host: string, waitedMs: number): ActionResult {
  const message = `${host} did not answer within ${formatDuration(waitedMs)}. ${MAY_DELIVER}`;
  return unknownOutcome("timeout", message, UNKNOWN_LIMIT.withoutKey);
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
  return `The connection to ${host} ended before the message was sent (${said(message)}).`;
}

function said(response = ""): string {
  return shorten(response.replace(/\s+/g, " ").trim(), 200);
}
