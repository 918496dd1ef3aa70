import { parseHttpUrl } from "../../core/http-url.ts";
import { InvalidValue } from "../../core/problem.ts";
import { type Bypass, parseBypass } from "./bypass.ts";

/** As in `process.env`. Others than those of proxies are ignored. */
export type ProxyVariables = Record<string, string | undefined>;

export interface ProxyServer {
  /** It may hold a password, so a message shows only its origin. */
  url: URL;
  /** The one that named it. */
  variable: string;
  isBypassed: Bypass;
}

/** By the protocol of a request's URL. */
export type Proxies = Record<string, ProxyServer | undefined>;

/** Throws InvalidValue for a malformed variable. */
export function parseProxies(variables: ProxyVariables): Proxies {
  const proxyIn = (name: string): ProxyServer | undefined => {
    const proxy = readVariable(variables, name, (text, variable) => ({ url: parseProxyUrl(text), variable }));
    // Without a proxy NO_PROXY means nothing, and so it cannot refuse a start.
    return proxy && { ...proxy, isBypassed: readVariable(variables, "no_proxy", parseBypass) ?? parseBypass("") };
  };
  return { "http:": proxyIn("http_proxy"), "https:": proxyIn("https_proxy") };
}

/** The lower-case name wins, as in curl. An empty variable counts as unset. */
function readVariable<Value>(
  variables: ProxyVariables,
  name: string,
  read: (text: string, variable: string) => Value,
): Value | undefined {
  const variable = variables[name]?.trim() ? name : name.toUpperCase();
  const text = variables[variable]?.trim();
  try {
    return text ? read(text, variable) : undefined;
  } catch (error) {
    throw error instanceof InvalidValue ? new InvalidValue(error.code, `${variable}: ${error.message}`) : error;
  }
}

/** The messages leave the text out, since it may hold a password. */
function parseProxyUrl(text: string): URL {
  if (/^socks\w*:\/\//i.test(text)) {
    throw new InvalidValue(
      "invalid_proxy",
      "Belfry cannot use a SOCKS proxy. Name an http or https one, or unset this.",
    );
  }
  const url = parseHttpUrl(text.includes("://") ? text : `http://${text}`);
  // A bare "/", "?" or "#" in a password ends the host early, and leaves the rest here.
  if (url && url.pathname + url.search + url.hash === "/") return url;
  const example = '"http://proxy.example.com:3128" or "https://user:password@proxy.example.com"';
  throw new InvalidValue(
    "invalid_proxy",
    `This is not a proxy's URL. Write it as in ${example}, and percent-encode any "/", "?" or "#" in the password.`,
  );
}
