// Who may do what. Tokens of every kind are stored only as hashes.
import type { MemberRole, Role } from "../contract/roles.ts";
import type { Instant } from "../core/time/units.ts";
import type { GroupReads, GroupWrites, IdentityReads, IdentityWrites } from "./identities.ts";
import type { Page, PageRequest } from "./page.ts";
import type { RequestReads, RequestWrites } from "./requests.ts";

export interface Person {
  id: string;
  name: string;
  /** In lower case. */
  email: string;
}

export interface StoredPerson extends Person {
  /** Empty if they have no password. */
  passwordHash: string;
  createdAt: Instant;
}

/** `link` is by a set-up or reset link, which only whoever runs the server can give out. */
export type SignInMethod = "password" | "sso" | "link";

export interface StoredSession {
  tokenHash: string;
  personId: string;
  method: SignInMethod;
  createdAt: Instant;
  expiresAt: Instant;
}

export interface Membership {
  id: number;
  name: string;
  role: Role;
}

export interface MemberRoles {
  /** The higher of their own role and that of their groups. */
  role: MemberRole;
  /** From an invitation or an admin. It does not depend on a group. */
  ownRole: MemberRole | null;
  /** The group that gives `role`, if that is not their own. */
  group: string | null;
}

export interface Member extends Person, MemberRoles {
  joinedAt: Instant;
}

export interface StoredKey {
  id: string;
  workspaceId: number;
  name: string;
  role: Role;
  hint: string;
  createdBy: string;
  createdAt: Instant;
  expiresAt: Instant | null;
  lastUsedAt: Instant | null;
}

/** A link that works once. A reset has no workspace or role, and set-up has no email address. */
export interface StoredLink {
  id: string;
  purpose: "setup" | "invite" | "reset";
  workspaceId: number | null;
  email: string | null;
  role: MemberRole | null;
  creatorId: string;
  createdBy: string;
  createdAt: Instant;
  expiresAt: Instant;
}

/** Who tries a password or a link, and at which account. A link has none. */
export interface Attempter {
  network: string;
  email: string | null;
}

export interface FailedAttempt extends Attempter {
  expiresAt: Instant;
}

export interface Actor {
  type: "person" | "key";
  id: string;
  name: string;
}

export interface AuditEntry {
  at: Instant;
  actor: Actor;
  action: string;
  target: string | null;
  details: Record<string, string | number | boolean | null>;
}

export interface PeopleReads {
  find(id: string): Promise<StoredPerson | undefined>;
  findByEmail(email: string): Promise<StoredPerson | undefined>;
  findSession(tokenHash: string): Promise<StoredSession | undefined>;
}

export interface PeopleWrites {
  add(person: StoredPerson): Promise<void>;
  /** Also ends all of the person's sessions. */
  setPassword(id: string, passwordHash: string): Promise<void>;
  /** Also removes the sessions that had expired by its start. */
  addSession(session: StoredSession): Promise<void>;
  extendSession(tokenHash: string, expiresAt: Instant): Promise<void>;
  removeSession(tokenHash: string): Promise<void>;
}

export interface WorkspaceReads {
  nameOf(id: number): Promise<string>;
  count(): Promise<number>;
  /** In the order of joining. */
  ofPerson(personId: string, which?: "all roles" | "own roles"): Promise<Membership[]>;
  findMember(id: number, personId: string): Promise<Member | undefined>;
  members(id: number, page: PageRequest): Promise<Page<Member>>;
  countAdmins(id: number): Promise<number>;
}

export interface WorkspaceWrites {
  /** Gives its id. */
  add(name: string): Promise<number>;
  rename(id: number, name: string): Promise<void>;
  /** Adds the member, or changes their role. */
  putMember(id: number, personId: string, roles: MemberRoles, now: Instant): Promise<void>;
  removeMember(id: number, personId: string): Promise<void>;
}

export interface KeyReads {
  findByHash(tokenHash: string): Promise<StoredKey | undefined>;
  list(workspaceId: number, page: PageRequest): Promise<Page<StoredKey>>;
}

export interface KeyWrites {
  add(key: StoredKey, tokenHash: string): Promise<void>;
  setLastUse(id: string, at: Instant): Promise<void>;
  /** Gives what was removed. */
  remove(workspaceId: number, id: string): Promise<StoredKey | undefined>;
}

export interface LinkReads {
  findByHash(tokenHash: string): Promise<StoredLink | undefined>;
  /** Those that have not expired. */
  invitations(workspaceId: number, now: Instant, page: PageRequest): Promise<Page<StoredLink>>;
}

export interface LinkWrites {
  /** Replaces the link with the same purpose, workspace and email address, and removes expired ones. */
  put(link: StoredLink, tokenHash: string): Promise<void>;
  remove(id: string): Promise<void>;
  /** Gives what was removed. */
  removeInvitation(workspaceId: number, id: string): Promise<StoredLink | undefined>;
  /** Gives those that were still open. */
  removeInvitationsBy(workspaceId: number, creatorId: string, now: Instant): Promise<StoredLink[]>;
  removeResets(email: string): Promise<void>;
}

export interface FailureReads {
  /** Those with the same network or the same account that expire in this span, the latest first. */
  sharing(who: Attempter, after: Instant, until: Instant): Promise<FailedAttempt[]>;
}

export interface FailureWrites {
  /** Gives its id. Only the failures among the last `kept` attempts stay. */
  add(failure: FailedAttempt, kept: number): Promise<number>;
  remove(id: number): Promise<void>;
  /** Removes all failures at an account. */
  removeAt(email: string): Promise<void>;
  /** Removes up to `limit` that have expired, and gives their number. */
  prune(now: Instant, limit: number): Promise<number>;
}

export interface AuditReads {
  list(workspaceId: number, page: PageRequest): Promise<Page<AuditEntry & { id: number }>>;
}

export interface AuditWrites {
  add(workspaceId: number, entry: AuditEntry): Promise<void>;
}

export interface AccessReads {
  people: PeopleReads;
  identities: IdentityReads;
  groups: GroupReads;
  workspaces: WorkspaceReads;
  keys: KeyReads;
  links: LinkReads;
  failures: FailureReads;
  requests: RequestReads;
  audit: AuditReads;
}

export interface AccessTransaction {
  people: PeopleReads & PeopleWrites;
  identities: IdentityReads & IdentityWrites;
  groups: GroupReads & GroupWrites;
  workspaces: WorkspaceReads & WorkspaceWrites;
  keys: KeyReads & KeyWrites;
  links: LinkReads & LinkWrites;
  failures: FailureReads & FailureWrites;
  requests: RequestReads & RequestWrites;
  audit: AuditReads & AuditWrites;
}
