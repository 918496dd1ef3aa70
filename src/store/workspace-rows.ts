// A workspace's rows, in whatever tables there are. The database's own catalog tells which, so no list can miss one.

export interface WorkspaceTable {
  name: string;
  /** The columns of its primary key, or else of a unique one. */
  key: string[];
  /** For a table without `workspace_id`: the table that has it, and the column of the key that holds an id there. */
  owner?: { table: string; column: string } | undefined;
}

export interface WorkspaceRowReads {
  /** Each comes before those that it refers to. */
  tables(): Promise<WorkspaceTable[]>;
  /** A workspace that has been deleted, and whose rows have yet to go. */
  firstDeleted(): Promise<number | undefined>;
}

export interface WorkspaceRowWrites {
  /** Marks it as deleted, and removes all that lets anyone in: members, groups, keys, invitations and sources. */
  close(workspaceId: number): Promise<void>;
  /** Looks at a few rows after a key, and removes up to `limit` of the workspace's. `next` is null at the table's end. */
  removeSome(
    workspaceId: number,
    table: WorkspaceTable,
    after: KeyValues | undefined,
    limit: number,
  ): Promise<{ count: number; next: KeyValues | null }>;
  /** Its own row. */
  remove(workspaceId: number): Promise<void>;
}

/** The values of a table's key in one row. */
export type KeyValues = (string | number | null)[];
