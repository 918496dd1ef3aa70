import type { AccessTransaction } from "../../access.ts";
import type { Sql } from "../sql.ts";
import { SqlAudit } from "./audit.ts";
import { SqlFailures } from "./failures.ts";
import { SqlGroups } from "./groups.ts";
import { SqlIdentities } from "./identities.ts";
import { SqlKeys } from "./keys.ts";
import { SqlLinks } from "./links.ts";
import { SqlPeople } from "./people.ts";
import { SqlRequests } from "./requests.ts";
import { SqlWorkspaces } from "./workspaces.ts";

export function accessTablesOn(db: Sql): AccessTransaction {
  return {
    people: new SqlPeople(db),
    identities: new SqlIdentities(db),
    groups: new SqlGroups(db),
    workspaces: new SqlWorkspaces(db),
    keys: new SqlKeys(db),
    links: new SqlLinks(db),
    failures: new SqlFailures(db),
    requests: new SqlRequests(db),
    audit: new SqlAudit(db),
  };
}
