import { Accounts } from "./accounts.ts";
import { Attempts } from "./attempts.ts";
import { AuditLog } from "./audit.ts";
import type { AccessEnvironment } from "./environment.ts";
import { Groups } from "./groups.ts";
import { KeyedRequest, type RequestIdentity } from "./keyed-request.ts";
import { Keys } from "./keys.ts";
import { Links } from "./links.ts";
import { Rekey } from "./rekey.ts";
import { Sessions } from "./sessions.ts";
import { SingleSignOn } from "./single-sign-on.ts";
import { Workspaces } from "./workspaces.ts";

/** Everything that tells who a caller is, or changes who may call. */
export interface Access {
  accounts: Accounts;
  attempts: Attempts;
  audit: AuditLog;
  groups: Groups;
  keyedRequest(identity: RequestIdentity): KeyedRequest;
  keys: Keys;
  links: Links;
  rekey: Rekey;
  sessions: Sessions;
  singleSignOn: SingleSignOn;
  workspaces: Workspaces;
}

export function createAccess(environment: AccessEnvironment): Access {
  const sessions = new Sessions(environment);
  return {
    accounts: new Accounts(environment),
    attempts: new Attempts(environment),
    audit: new AuditLog(environment),
    groups: new Groups(environment),
    keyedRequest: (identity) => new KeyedRequest(environment, identity),
    keys: new Keys(environment),
    links: new Links(environment),
    rekey: new Rekey(environment),
    sessions,
    singleSignOn: new SingleSignOn(environment, sessions),
    workspaces: new Workspaces(environment),
  };
}
