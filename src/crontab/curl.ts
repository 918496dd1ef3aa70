import { Arguments, type KnownOptions } from "./arguments.ts";
import { startsWithMarker } from "./environment.ts";
import { unsupported, type Warn } from "./remarks.ts";
import { FORM, HeaderList, isKeptFile, type Request, soleUrl, splitHeader } from "./request.ts";

const DATA = ["data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json"];

const KNOWN: KnownOptions = {
  switches: `get|G head|I location|L insecure|k globoff|g remote-name|O basic
    silent|s show-error|S fail|f fail-with-body verbose|v include|i progress-bar|# no-progress-meter no-buffer|N
    disable|q compressed ipv4|4 http1.1 tlsv1.2 no-keepalive retry-connrefused retry-all-errors`,
  withValue: `url request|X header|H user-agent|A referer|e cookie|b user|u oauth2-bearer output|o dump-header|D
    data|d data-ascii data-binary data-raw data-urlencode json
    max-time|m connect-timeout retry retry-delay retry-max-time write-out|w`,
};

export function readCurl(words: string[], warn: Warn): Request {
  const given = new Arguments("curl", words, KNOWN);
  let url = soleUrl([...given.operands, ...given.all("url")]);
  if (!given.has("globoff") && /[{}]|\[(?!\]|[\da-f]*:[\da-f:.]*\])/i.test(url)) {
    throw unsupported("curl reads braces and brackets in a URL as a pattern for several. If they are text, add -g.");
  }
  let body = dataOf(given);
  if (given.has("get") && body !== undefined) {
    const [address = ""] = url.split("#", 1);
    url = address + (address.endsWith("?") ? "" : address.includes("?") ? "&" : "?") + body;
    body = undefined;
  }
  const login = given.last("user");
  if (login?.includes(":") === false && !startsWithMarker(login))
    throw unsupported("--user has no password, so curl would ask for one.");
  for (const name of ["connect-timeout", "retry-max-time"].filter((each) => given.has(each))) {
    warn("timeout_differs", `--${name} is left out. A step's "timeout" is for one whole attempt.`);
  }
  const delay = given.number("retry-delay");
  return {
    method: given.last("request") ?? (given.has("head") ? "HEAD" : body === undefined ? "GET" : "POST"),
    url,
    headers: headersOf(given, body !== undefined),
    body,
    login,
    timeoutSeconds: given.number("max-time"),
    attempts: 1 + (given.number("retry") ?? 0),
    waits: delay ? [delay, delay] : [1, 600],
    followsRedirects: given.has("location"),
    checksCertificate: !given.has("insecure"),
    savesOutput: given.has("remote-name") || given.all("output", "dump-header").some(isKeptFile),
  };
}

function dataOf({ options }: Arguments): string | undefined {
  let data: string | undefined;
  for (const { name, value } of options.filter((option) => DATA.includes(option.name))) {
    const isEncoded = name === "data-urlencode";
    const readsFile = isEncoded ? value.includes("@") && !value.includes("=") : name !== "data-raw" && value[0] === "@";
    if (readsFile) throw unsupported("It sends a file, and a step cannot read one.");
    const separator = data && name !== "json" ? "&" : "";
    data = (data ?? "") + separator + (isEncoded ? encodePiece(value) : value);
  }
  return data;
}

/** `name=content`, `=content` or `content`. Only the content is encoded. */
function encodePiece(piece: string): string {
  const equals = piece.indexOf("=");
  return (equals > 0 ? piece.slice(0, equals + 1) : "") + encodeAsCurl(piece.slice(equals + 1));
}

export function encodeAsCurl(text: string): string {
  return encodeURIComponent(text.toWellFormed())
    .replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`)
    .replaceAll("%20", "+");
}

function headersOf(given: Arguments, hasBody: boolean): HeaderList {
  const cookies = given.all("cookie");
  if (cookies.some((cookie) => !cookie.includes("=")) || given.all("header").some((line) => line[0] === "@")) {
    throw unsupported("It takes headers or cookies from a file, and a step cannot read one.");
  }
  const bearer = given.last("oauth2-bearer");
  const json = given.has("json") ? "application/json" : undefined;
  const headers = new HeaderList();
  headers.set("Content-Type", json ?? (hasBody ? FORM : undefined));
  headers.set("Accept", json);
  headers.set("User-Agent", given.last("user-agent") || undefined);
  headers.set("Referer", given.last("referer")?.replace(/;auto$/, "") || undefined);
  headers.set("Cookie", cookies.join(";") || undefined);
  headers.set("Authorization", bearer && `Bearer ${bearer}`);

  const own = new HeaderList();
  for (const line of given.all("header")) {
    // "Name;" sends an empty header, and "Name:" removes one of curl's.
    const isEmpty = /^[^:]+;$/.test(line);
    const [name, value] = splitHeader(isEmpty ? `${line.slice(0, -1)}:` : line);
    const earlier = own.get(name);
    if (value === "" && !isEmpty) headers.set(name, undefined);
    else own.set(name, earlier === undefined ? value : earlier + (/^cookie$/i.test(name) ? "; " : ", ") + value);
  }
  for (const [name, value] of own.entries()) headers.set(name, value);
  return headers;
}
