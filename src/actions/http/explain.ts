import { maxHeaderSize } from "node:http";
import { formatBytes } from "../../core/limits.ts";
import { InvalidValue } from "../../core/problem.ts";
import type { ActionResult } from "../../core/steps/action.ts";
import { certificateRefused, finalFailure, retryableFailure } from "../failure.ts";

const INVALID_REQUEST = ["UND_ERR_INVALID_ARG", "UND_ERR_NOT_SUPPORTED", "UND_ERR_REQ_CONTENT_LENGTH_MISMATCH"];

/** Turns whatever ended a request into a failure. Only the host is named, since the rest of a URL may be secret. */
export function explainError(thrown: unknown, host: string): ActionResult {
  if (thrown instanceof InvalidValue) return finalFailure(thrown.code, thrown.message);
  // A name with several addresses fails with one error for each, and no message of its own.
  const cause: unknown = thrown instanceof AggregateError ? thrown.errors[0] : thrown;
  const error: NodeJS.ErrnoException = cause instanceof Error ? cause : new Error(String(cause));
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
    case "ECONNRESET":
    case "EPIPE":
    case "UND_ERR_SOCKET":
    case "UND_ERR_RES_CONTENT_LENGTH_MISMATCH":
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
