import type { AccessTransaction } from "../../access.ts";
import type { Sql } from "../sql.ts";
import { SqlAudit } from "./audit.ts";
import { SqlKeys } from "./keys.ts";
import { SqlLinks } from "./links.ts";
import { SqlPeople } from "./people.ts";
import { SqlWorkspaces } from "./workspaces.ts";

export function accessTablesOn(sql: Sql): AccessTransaction {
  return {
    people: new SqlPeople(sql),
    workspaces: new SqlWorkspaces(sql),
    keys: new SqlKeys(sql),
    links: new SqlLinks(sql),
    audit: new SqlAudit(sql),
  };
}
