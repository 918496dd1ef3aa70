// What curl and wget both come down to.
import { markersIn, startsWithMarker, withoutMarkers } from "./environment.ts";
import { unsupported } from "./remarks.ts";

export const FORM = "application/x-www-form-urlencoded";

export interface Request {
  method: string;
  url: string;
  headers: HeaderList;
  body: string | undefined;
  /** `user:password`, for basic authentication. */
  login: string | undefined;
  /** Missing or 0 for no limit. */
  timeoutSeconds: number | undefined;
  attempts: number;
  /** The first and the longest wait between attempts, in seconds. */
  waits: [first: number, longest: number];
  followsRedirects: boolean;
  checksCertificate: boolean;
  savesOutput: boolean;
}

/** Names are compared in any letter case, and kept as they were written. */
export class HeaderList {
  readonly #byLowerCase = new Map<string, [name: string, value: string]>();

  get(name: string): string | undefined {
    return this.#byLowerCase.get(name.toLowerCase())?.[1];
  }

  set(name: string, value: string | undefined): void {
    if (value === undefined) this.#byLowerCase.delete(name.toLowerCase());
    else this.#byLowerCase.set(name.toLowerCase(), [name, value]);
  }

  entries(): [name: string, value: string][] {
    return [...this.#byLowerCase.values()];
  }
}

export function splitHeader(line: string): [name: string, value: string] {
  const [, name, value = ""] = /^([\w!#$%&'*+.^`|~-]+):(.*)$/s.exec(line) ?? [];
  if (name === undefined) throw unsupported('A header is not written as "Name: value".');
  return [name, value.trim()];
}

/** Both programs take a URL without a scheme for http. */
export function soleUrl(urls: string[]): string {
  const [url] = urls;
  if (url === undefined) throw unsupported("It has no URL.");
  const [bare] = urls.filter((each) => withoutMarkers(each) === "").flatMap(markersIn);
  if (urls.length > 1 && bare) throw unsupported(`$${bare.label} may hold options. Set it above this line.`);
  if (urls.length > 1) throw unsupported("It has more than one URL, or a value with blanks that lacks its quotes.");
  return /^\w+:\/\//.test(url) || startsWithMarker(url) ? url : `http://${url}`;
}

/** The rest is kept as it was written, so that a variable's value can be found in it. */
export function withoutLogin(url: string): string {
  return url.replace(/^(\w+:\/\/)[^/?#]*@/, "$1");
}

export function isKeptFile(path: string): boolean {
  return !["-", "/dev/null", "/dev/stdout", "/dev/stderr"].includes(path);
}
