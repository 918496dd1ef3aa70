import { Accounts } from "./accounts.ts";
import { Attempts } from "./attempts.ts";
import { AuditLog } from "./audit.ts";
import type { AccessEnvironment } from "./environment.ts";
import { KeyedRequest, type RequestIdentity } from "./keyed-request.ts";
import { Keys } from "./keys.ts";
import { Links } from "./links.ts";
import { Rekey } from "./rekey.ts";
import { Sessions } from "./sessions.ts";
import { Workspaces } from "./workspaces.ts";

/** Everything that tells who a caller is, or changes who may call. */
export interface Access {
  accounts: Accounts;
  attempts: Attempts;
  audit: AuditLog;
  keyedRequest(identity: RequestIdentity): KeyedRequest;
  keys: Keys;
  links: Links;
  rekey: Rekey;
  sessions: Sessions;
  workspaces: Workspaces;
}

export function createAccess(environment: AccessEnvironment): Access {
  return {
    accounts: new Accounts(environment),
    attempts: new Attempts(environment),
    audit: new AuditLog(environment),
    keyedRequest: (identity) => new KeyedRequest(environment, identity),
    keys: new Keys(environment),
    links: new Links(environment),
    rekey: new Rekey(environment),
    sessions: new Sessions(environment),
    workspaces: new Workspaces(environment),
  };
}
