import { basicLogin } from "../../core/basic-login.ts";
import type { Connection, HttpSettings } from "../../core/resources/connection.ts";
import type { ActionResult } from "../../core/steps/action.ts";
import { finalFailure } from "../failure.ts";
import type { AllowList } from "../guard/allow-list.ts";
import { isListed } from "../guard/allow-list.ts";
import type { Headers, Hop } from "./hop.ts";
/** What a request must keep to, beyond the rules for all. */
export interface Confinement {
  /** They are added to each hop that is on the origin, and to no other. */
  credentials?: { origin: string; headers: Headers } | undefined;
  refusesRedirects?: boolean;
  /** The answer is a file, which has a limit of its own. */
  isDownload?: boolean | undefined;
}

export function credentialsOf({ settings, credentials }: Connection<HttpSettings>): Confinement["credentials"] {
  const { auth, base_url } = settings;
  if (auth === null || credentials === undefined) return undefined;
  const { username = "", password } = credentials;
  const headers =
    auth.type === "header"
      ? { [auth.name.toLowerCase()]: password }
      : { authorization: auth.type === "basic" ? `Basic ${basicLogin(username, password)}` : `Bearer ${password}` };
  return { origin: new URL(base_url).origin, headers };
}

/** A step's own Host header could take them to another site at the same address. */
export function withCredentials(hop: Hop, { credentials }: Confinement): Hop {
  if (credentials?.origin !== hop.url.origin) return hop;
  const { host: _host, ...headers } = hop.headers;
  return { ...hop, headers: { ...headers, ...credentials.headers } };
}

/** Undefined if a client's secret may go there. */
export function refusalOfTokenUrl(list: AllowList, text: string): ActionResult | undefined {
  const { protocol, hostname, port } = new URL(text);
  if (protocol === "https:" || isListed(list, hostname.replace(/^\[|\]$/g, ""), Number(port || 80))) return undefined;
  const message = `Tokens are not fetched over plain http. Use https, or start the server with --allow-host ${hostname}:${port || 80}`;
  return finalFailure("tls_required", message);
}
