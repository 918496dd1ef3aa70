import { type Dispatcher, errors } from "undici";
import { LIMITS } from "../../core/limits.ts";
import type { Signal } from "../../core/steps/signal.ts";
import type { Hop } from "./hop.ts";

export interface Answer {
  status: number;
  headers: Record<string, string>;
  /** Missing when the body is over the limit. */
  bytes?: Uint8Array;
}

/**
 * Sends one request and collects its answer. undici's `request` would build a stream for each answer, and would not
 * return on an abort until the connection is open.
 */
export function exchange(dispatcher: Dispatcher, hop: Hop, signal: Signal): Promise<Answer> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) throw new errors.RequestAbortedError();
    const { method, url, headers, body } = hop;
    const answer: Answer = { status: 0, headers: {} };
    const chunks: Buffer[] = [];
    let size = 0;
    let started: Dispatcher.DispatchController | undefined;

    const onAbort = (): void => {
      const error = new errors.RequestAbortedError();
      reject(error);
      started?.abort(error);
    };
    const dropBody = (controller: Dispatcher.DispatchController): void => {
      resolve(answer);
      controller.abort(new errors.ResponseExceededMaxSizeError());
    };
    const handler: Dispatcher.DispatchHandler = {
      onRequestStart(controller) {
        started = controller;
        if (signal.aborted) onAbort();
      },
      onResponseStart(controller, status, received) {
        answer.status = status;
        answer.headers = joinRepeated(received);
        const hasBody = method !== "HEAD" && status >= 200 && status !== 204 && status !== 304;
        if (hasBody && Number(answer.headers["content-length"]) > LIMITS.responseBytes) dropBody(controller);
      },
      onResponseData(controller, chunk) {
        size += chunk.length;
        if (size > LIMITS.responseBytes) dropBody(controller);
        else chunks.push(chunk);
      },
      onResponseEnd() {
        answer.bytes = Buffer.concat(chunks, size);
        resolve(answer);
      },
      onResponseError(_controller, error) {
        if (error instanceof errors.ConnectTimeoutError && !signal.aborted) resolve(exchange(dispatcher, hop, signal));
        else reject(error);
      },
    };
    signal.onabort = onAbort;
    dispatcher.dispatch({ origin: url.origin, path: url.pathname + url.search, method, headers, body }, handler);
  });
}

function joinRepeated(headers: Record<string, string | string[] | undefined>): Record<string, string> {
  const joined: Record<string, string> = {};
  for (const [name, value = ""] of Object.entries(headers)) {
    joined[name] = Array.isArray(value) ? value.join(", ") : value;
  }
  return joined;
}
