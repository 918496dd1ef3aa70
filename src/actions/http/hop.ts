// A hop is one request on the wire. A step's request is the first, and each redirect gives another.
import { unescape as percentDecode } from "node:querystring";
import { basicLogin } from "../../core/basic-login.ts";
import { parseHttpUrl } from "../../core/http-url.ts";
import { stringifyJson } from "../../core/json-text.ts";
import { InvalidValue } from "../../core/problem.ts";
import type { HttpRequest } from "../../core/steps/http/http.ts";
import { quote } from "../../core/wording.ts";

export type Headers = Record<string, string>;

export interface Hop {
  method: string;
  url: URL;
  headers: Headers;
  body: string | null;
}

export function firstHop(request: HttpRequest, defaults: Headers): Hop {
  const url = parseHttpUrl(request.url);
  if (url === undefined) throw new InvalidValue("invalid_url", `${quote(request.url)} is not an http or https URL.`);
  return {
    method: request.method,
    url,
    headers: Object.assign({}, defaults, basicAuthorization(url), request.headers),
    body: request.json === undefined ? (request.body ?? null) : stringifyJson(request.json),
  };
}

export function basicAuthorization({ username, password }: URL): Headers | undefined {
  if (username === "" && password === "") return undefined;
  return { authorization: `Basic ${basicLogin(percentDecode(username), percentDecode(password))}` };
}
