import { setFlagsFromString } from "node:v8";
import { type BelfryClient, createClient } from "../client/client.ts";
import { ApiError, ConnectionError } from "../client/errors.ts";
import { Failure, Refused } from "./failure.ts";
import { findServer, type ServerFlags } from "./find-server.ts";
import { invocation } from "./invocation.ts";
import { type Origins, traceProblem } from "./origins.ts";

/** Makes requests of the server, and words their failures in terms of flags and files. */
export async function callServer<Answer>(
  flags: ServerFlags,
  call: (client: BelfryClient) => Promise<Answer>,
  origins: Origins = {},
): Promise<Answer> {
  const { url, apiKey, keyOrigin } = findServer(flags);
  // Node would optimise the WebAssembly of its HTTP parser in the background, and wait for that before it exits.
  setFlagsFromString("--liftoff-only");
  try {
    return await call(createClient({ url, apiKey }));
  } catch (error) {
    if (error instanceof ConnectionError) throw new Failure("no_server", explainSilence(error));
    if (!(error instanceof ApiError)) throw error;
    const { failure } = error;
    if (failure.problems?.length) {
      throw new Refused(failure.problems.map((problem) => traceProblem(problem, origins) ?? problem));
    }
    if (failure.code === "automation_not_found") {
      const fix = `Publish its file first, or look up its name with "${invocation()} list".`;
      throw new ApiError({ ...failure, detail: `${failure.detail} ${fix}` });
    }
    if (failure.status !== 401 || failure.code === "key_expired") throw error;
    const detail = `The server at ${url} refused the API key in ${keyOrigin}. Set BELFRY_API_KEY to that server's key.`;
    throw new ApiError({ ...failure, detail });
  }
}

function explainSilence({ url, reason, message }: ConnectionError): string {
  if (reason === "ECONNREFUSED") {
    return `No server is listening at ${url}. Start one with "${invocation()} serve", or set BELFRY_URL to its address.`;
  }
  const wasCutOff = /^(timeout|ECONNRESET|UND_ERR_SOCKET)$/.test(reason);
  return `${message} ${wasCutOff ? "The request may have taken effect: look before you repeat it." : "Check the address."}`;
}
