import { Arguments, type KnownOptions } from "./arguments.ts";
import { unsupported, type Warn } from "./remarks.ts";
import { FORM, HeaderList, isKeptFile, type Request, soleUrl, splitHeader } from "./request.ts";

const KNOWN: KnownOptions = {
  switches: `spider delete-after no-check-certificate no-cache auth-no-challenge
    quiet|q verbose|v no-verbose server-response|S inet4-only|4 no-cookies no-hsts content-on-error retry-connrefused`,
  withValue: `method post-data body-data header user-agent|U referer user http-user password http-password
    output-document|O output-file|o append-output|a timeout|T read-timeout tries|t waitretry max-redirect`,
};

export function readWget(words: string[], warn: Warn): Request {
  // "-nv" is one option, and not two.
  const spelledOut = words.map((word) => (word === "-nv" ? "--no-verbose" : word));
  const given = new Arguments("wget", spelledOut, KNOWN);
  const body = given.last("post-data", "body-data");
  const [user, password] = [given.last("user", "http-user"), given.last("password", "http-password")];
  if ((user === undefined) !== (password === undefined))
    throw unsupported("It has a user or a password, but not both.");
  const timeoutSeconds = given.number("timeout", "read-timeout");
  if (timeoutSeconds) warn("timeout_differs", "wget's timeout is for a silence. A step's is for one whole attempt.");
  const isHead = given.has("spider") && body === undefined;
  const keepsAnswer = !given.has("spider", "delete-after") && isKeptFile(given.last("output-document") ?? "");
  return {
    method: given.last("method")?.toUpperCase() ?? (isHead ? "HEAD" : body === undefined ? "GET" : "POST"),
    url: soleUrl(given.operands),
    headers: headersOf(given, body !== undefined),
    body,
    login: user === undefined ? undefined : `${user}:${password}`,
    timeoutSeconds,
    attempts: attemptsOf(given, warn),
    waits: [1, Math.max(1, given.number("waitretry") ?? 10)],
    followsRedirects: given.number("max-redirect") !== 0,
    checksCertificate: !given.has("no-check-certificate"),
    savesOutput: keepsAnswer || given.all("output-file", "append-output").some(isKeptFile),
  };
}

/** wget's default of 20 tries is not carried over: a step would also repeat a request that got a 500. */
function attemptsOf(given: Arguments, warn: Warn): number {
  const tries = given.last("tries") === "inf" ? 0 : given.number("tries");
  if (tries === undefined) {
    warn("retries_differ", 'wget tries up to 20 times if a connection breaks. The step tries once: see its "retry".');
  } else if (tries !== 1) warn("retries_differ", "Unlike wget, the step also tries again after a 408, 429 or 5xx.");
  return tries === 0 ? Number.POSITIVE_INFINITY : (tries ?? 1);
}

function headersOf(given: Arguments, hasBody: boolean): HeaderList {
  const headers = new HeaderList();
  headers.set("Content-Type", hasBody ? FORM : undefined);
  headers.set("User-Agent", given.last("user-agent") || undefined);
  headers.set("Referer", given.last("referer"));
  if (given.has("no-cache")) for (const name of ["Cache-Control", "Pragma"]) headers.set(name, "no-cache");
  for (const line of given.all("header")) headers.set(...splitHeader(line));
  return headers;
}
