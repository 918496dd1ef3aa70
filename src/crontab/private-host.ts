import ipaddr from "ipaddr.js";
import { isPermitted } from "../actions/guard/guard.ts";

const PRIVATE_NAME = /^[^.]+$|\.(localhost|local|localdomain|internal|lan|home\.arpa)$/;

/** The value for `--allow-host`, if the URL is plainly private. No name is looked up. */
export function hostToAllow({ hostname, port, protocol }: URL): string | undefined {
  const host = hostname.replace(/^\[|[\].]$/g, "");
  const destination = { host, port: Number(port || (protocol === "https:" ? 443 : 80)) };
  const isPrivate = ipaddr.isValid(host) ? !isPermitted(new Set(), destination, host) : PRIVATE_NAME.test(host);
  return isPrivate ? `${hostname}:${destination.port}` : undefined;
}
