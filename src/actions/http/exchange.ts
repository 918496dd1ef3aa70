import { type Dispatcher, errors } from "undici";
import type { Signal } from "../../core/steps/signal.ts";
import type { Hop } from "./hop.ts";
import { onlyReads } from "./redirect.ts";

// An answer that declares no length is taken to be small until it passes this, and then to be as large as any.
const UNDECLARED_BYTES = 64 * 1024;

export interface Answer {
  status: number;
  headers: Record<string, string>;
  /** Missing when the body is over the limit, or has not come whole. */
  bytes?: Buffer;
  isCut?: true;
}

/** How far a request has come. From "sent" on, the server may have it. */
export type Stage = "connecting" | "sent" | "answering" | "answered";

/**
 * Sends one request and collects its answer. undici's `request` would build a stream for each answer, and would not
 * return on an abort until the connection is open.
 */
export function exchange(
  dispatcher: Dispatcher,
  hop: Hop,
  signal: Signal,
  maxBytes: number,
  onStage: (stage: Stage) => void,
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    onStage("connecting");
    if (signal.aborted) throw new errors.RequestAbortedError();
    const { method, url, headers, body } = hop;
    const answer: Answer = { status: 0, headers: {} };
    const chunks: Buffer[] = [];
    let size = 0;
    let reserved = UNDECLARED_BYTES;
    let started: Dispatcher.DispatchController | undefined;

    // The server has said that the request worked, so only one that changes nothing is worth repeating for its body.
    const fail = (error: Error): void => {
      if (answer.status >= 200 && answer.status < 300 && !onlyReads(hop)) resolve({ ...answer, isCut: true });
      else reject(error);
    };
    const onAbort = (): void => {
      const error = new errors.RequestAbortedError();
      fail(error);
      started?.abort(error);
    };
    const dropBody = (controller: Dispatcher.DispatchController): void => {
      onStage("answered");
      resolve(answer);
      controller.abort(new errors.ResponseExceededMaxSizeError());
    };
    // While the answer is paused, TCP holds the rest of it back at the server.
    const reserve = (controller: Dispatcher.DispatchController, bytes: number): void => {
      reserved = bytes;
      const granted = signal.reserve("reading", bytes);
      if (granted === undefined) return;
      controller.pause();
      void granted.then(() => controller.resume());
    };
    const handler: Dispatcher.DispatchHandler = {
      onRequestStart(controller) {
        started = controller;
        if (signal.aborted) onAbort();
        else onStage("sent");
      },
      onResponseStart(controller, status, received) {
        onStage("answering");
        answer.status = status;
        answer.headers = joinRepeated(received);
        const hasBody = method !== "HEAD" && status >= 200 && status !== 204 && status !== 304;
        const declared = hasBody ? Number(answer.headers["content-length"]) : 0;
        if (declared > maxBytes) dropBody(controller);
        else if (declared > reserved) reserve(controller, declared);
      },
      onResponseData(controller, chunk) {
        size += chunk.length;
        if (size > maxBytes) return dropBody(controller);
        chunks.push(chunk);
        if (size > reserved) reserve(controller, maxBytes);
      },
      onResponseEnd() {
        answer.bytes = Buffer.concat(chunks.splice(0), size);
        onStage("answered");
        resolve(answer);
      },
      onResponseError(_controller, error) {
        if (error instanceof errors.ConnectTimeoutError && !signal.aborted)
          resolve(exchange(dispatcher, hop, signal, maxBytes, onStage));
        else fail(error);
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
