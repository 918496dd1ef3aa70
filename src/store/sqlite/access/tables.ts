import type { AccessTransaction } from "../../access.ts";
import type { Connection } from "../connection.ts";
import { SqliteAudit } from "./audit.ts";
import { SqliteKeys } from "./keys.ts";
import { SqliteLinks } from "./links.ts";
import { SqlitePeople } from "./people.ts";
import { SqliteWorkspaces } from "./workspaces.ts";

export function accessTablesOn(connection: Connection): AccessTransaction {
  return {
    people: new SqlitePeople(connection),
    workspaces: new SqliteWorkspaces(connection),
    keys: new SqliteKeys(connection),
    links: new SqliteLinks(connection),
    audit: new SqliteAudit(connection),
  };
}
