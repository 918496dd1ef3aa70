// What single sign-on stores.
import type { MemberRole } from "../contract/roles.ts";
import type { Page, PageRequest } from "./page.ts";

/** Who a person is at the identity provider. A person has one at most. */
export interface StoredIdentity {
  personId: string;
  issuer: string;
  subject: string;
  /** As of their last sign-in there. */
  groups: string[];
}

/** The role that a workspace gives to a group of the identity provider. */
export interface GroupRole {
  workspaceId: number;
  name: string;
  role: MemberRole;
}

export interface IdentityReads {
  find(issuer: string, subject: string): Promise<StoredIdentity | undefined>;
  ofPerson(personId: string): Promise<StoredIdentity | undefined>;
  ofMembers(workspaceId: number): Promise<StoredIdentity[]>;
}

export interface IdentityWrites {
  put(identity: StoredIdentity): Promise<void>;
  /** Also ends the person's sessions that came from the provider. */
  remove(personId: string): Promise<void>;
}

export interface GroupReads {
  list(workspaceId: number, page: PageRequest): Promise<Page<GroupRole>>;
  /** In every workspace, in the order in which they were added. */
  named(names: string[]): Promise<GroupRole[]>;
}

export interface GroupWrites {
  put(group: GroupRole): Promise<void>;
  /** Gives what was removed. */
  remove(workspaceId: number, name: string): Promise<GroupRole | undefined>;
}
