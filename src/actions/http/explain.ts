import { maxHeaderSize } from "node:http";
import { formatBytes } from "../../core/limits.ts";
import { InvalidValue } from "../../core/problem.ts";
import type { ActionResult } from "../../core/steps/action.ts";
import { formatDuration } from "../../core/time/duration.ts";
import { certificateRefused, finalFailure, retryableFailure } from "../failure.ts";
import { TunnelFailure, UnresolvedBehindProxy } from "../proxy/failure.ts";
import { PROXY_TIMEOUT_MS } from "../proxy/tunnel.ts";

const INVALID_REQUEST = ["UND_ERR_INVALID_ARG", "UND_ERR_NOT_SUPPORTED", "UND_ERR_REQ_CONTENT_LENGTH_MISMATCH"];
const CLOSED = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET", "UND_ERR_RES_CONTENT_LENGTH_MISMATCH"];

export function isClosedConnection(error: unknown): boolean {
  return CLOSED.includes(String((error as NodeJS.ErrnoException).code));
}

/** Turns whatever ended a request into a failure. Only the host is named, since the rest of a URL may be secret. */
export function explainError(thrown: unknown, host: string): ActionResult {
  if (thrown instanceof InvalidValue) return finalFailure(thrown.code, thrown.message);
  if (thrown instanceof TunnelFailure) return explainTunnel(thrown, host);
  if (thrown instanceof UnresolvedBehindProxy) {
    const cause = errorOf(thrown.cause);
    const why = "Belfry looks names up itself, even with a proxy, so as to check their addresses.";
    return retryableFailure("network_error", `${describeNetworkError(String(cause.code), cause, host)} ${why}`);
  }
  const error = errorOf(thrown);
  const code = String(error.code);
  if (INVALID_REQUEST.includes(code)) {
    return finalFailure("invalid_request", `The request cannot be sent: ${error.message}.`);
  }
  if (code === "UND_ERR_HEADERS_OVERFLOW") {
    const limit = formatBytes(maxHeaderSize);
    return finalFailure("response_too_large", `The headers from ${host} are larger than the limit of ${limit}.`);
  }
  return retryableFailure("network_error", describeNetworkError(code, error, host));
}

function errorOf(thrown: unknown): NodeJS.ErrnoException {
  // A name with several addresses fails with one error for each, and no message of its own.
  const cause: unknown = thrown instanceof AggregateError ? thrown.errors[0] : thrown;
  return cause instanceof Error ? cause : new Error(String(cause));
}

/** What the proxy writes beside its status is left out, since it may repeat the password. */
function explainTunnel({ proxy, status, target, cause }: TunnelFailure, host: string): ActionResult {
  const destination = target === undefined || target === host ? host : `${host} at ${target}`;
  const lead = `The proxy ${proxy.origin} (${proxy.variable}) opened no tunnel to ${destination}.`;
  if (status === undefined) return retryableFailure("network_error", `${lead} ${describeSilence(cause, proxy.host)}`);
  const answered = `${lead} It answered ${status}.`;
  if (status >= 500 || status === 408 || status === 429) return retryableFailure("network_error", answered);
  const fix =
    status === 407
      ? `Check the user and password in ${proxy.variable}.`
      : "Let it CONNECT to that address and port, or add the host to NO_PROXY.";
  return finalFailure("proxy_refused", `${answered} ${fix}`);
}

function describeSilence(cause: unknown, proxyHost: string): string {
  const error = errorOf(cause);
  const code = String(error.code);
  if (code === "UND_ERR_CONNECT_TIMEOUT") return `It gave no answer within ${formatDuration(PROXY_TIMEOUT_MS)}.`;
  if (isClosedConnection(error)) return "It closed the connection without an answer.";
  if (code.startsWith("HPE_")) return "It did not answer in HTTP. Check its scheme and port.";
  return describeNetworkError(code, error, proxyHost);
}

function describeNetworkError(code: string, error: Error, host: string): string {
  switch (code) {
    case "ECONNREFUSED":
      return `${host} refused the connection. Check that the service is running, and on that port.`;
    case "ENOTFOUND":
      return `DNS has no address for ${host}. Check the spelling of the host.`;
    case "EAI_AGAIN":
      return `The DNS look-up of ${host} got no answer. Check this machine's network and DNS settings.`;
    case "ETIMEDOUT":
    case "EHOSTUNREACH":
    case "ENETUNREACH":
      return `${host} cannot be reached (${code}). Check the address, the network and any firewall between.`;
  }
  if (isClosedConnection(error)) {
    return `${host} closed the connection before its answer was complete. It may have received the request.`;
  }
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    return certificateRefused(host, error.message);
  }
  if (/^ERR_(SSL|TLS)_|^EPROTO$/.test(code)) {
    return `The TLS handshake with ${host} failed (${code}). Check that it serves https on that port.`;
  }
  if (error.name === "HTTPParserError") return `${host} did not answer in HTTP. Check the URL's scheme and port.`;
  return `The request to ${host} failed: ${error.message || code}.`;
}
