import type { MemberRole } from "../contract/roles.ts";
import { Refusal } from "../core/problem.ts";
import { DAY, HOUR, type Instant } from "../core/time/units.ts";
import { quote } from "../core/wording.ts";
import type { AccessReads, AccessTransaction, Actor, StoredLink } from "../store/access.ts";
import { type Audit, FIRST_WORKSPACE_ID } from "../store/store.ts";
import { recordForAccount } from "./audit.ts";
import { type Caller, SERVER } from "./caller.ts";
import type { AccessEnvironment } from "./environment.ts";
import { hashToken, newId, newToken } from "./tokens.ts";

const LIFETIME_MS = { setup: 7 * DAY, invite: 7 * DAY, reset: HOUR };

const NEW_LINK = {
  setup: "Sign in if there is an admin by now, or restart the server for a new link.",
  invite: "Ask an admin for a new invitation.",
  reset: "Ask whoever runs the server for a new link.",
  any: "Check that you have all of it, or ask for a new one.",
};

/** The token follows a "#" in `path`, so that no browser sends it to a proxy's log or in a referrer. */
export type NewLink = StoredLink & { path: string };

/** Issues the links that work once. `Accounts` uses them up. */
export class Links {
  readonly #environment: AccessEnvironment;

  constructor(environment: AccessEnvironment) {
    this.#environment = environment;
  }

  /** Gives none once there is an admin. */
  async issueSetup(): Promise<NewLink | undefined> {
    const { store } = this.#environment;
    if (!(await isSetupNeeded(store.read.access))) return undefined;
    const link = { purpose: "setup", workspaceId: FIRST_WORKSPACE_ID, email: null, role: "admin" } as const;
    return store.write(({ access }) => this.#issue(access, SERVER.actor, link));
  }

  invite(
    { actor, workspaceId, expiresAt }: Caller,
    email: string,
    role: MemberRole,
    lifetimeMs: number = LIFETIME_MS.invite,
    audit?: Audit,
  ): Promise<NewLink> {
    return this.#environment.store.write(async ({ access }) => {
      const person = await access.people.findByEmail(email);
      if (person && (await access.workspaces.findMember(workspaceId, person.id)))
        throw new Refusal("conflict", "already_member", `${email} is a member already. Change their role instead.`);
      // It ends with its key, as it would if that were revoked.
      const leftMs = (expiresAt ?? Infinity) - this.#environment.clock.now();
      return this.#issue(access, actor, { purpose: "invite", workspaceId, email, role }, Math.min(lifetimeMs, leftMs));
    }, audit);
  }

  revokeInvitation(workspaceId: number, id: string, audit?: Audit<StoredLink>): Promise<StoredLink> {
    return this.#environment.store.write(async ({ access }) => {
      const link = await access.links.removeInvitation(workspaceId, id);
      if (link) return link;
      throw new Refusal("not_found", "invitation_not_found", `There is no invitation with the id ${quote(id)}.`);
    }, audit);
  }

  issueReset(email: string): Promise<NewLink> {
    const { actor } = SERVER;
    return this.#environment.store.write(async ({ access }) => {
      const person = await access.people.findByEmail(email);
      if (!person) throw new Refusal("not_found", "person_not_found", `Nobody has an account as ${email}.`);
      const link = await this.#issue(access, actor, { purpose: "reset", workspaceId: null, email, role: null });
      const entry = { at: link.createdAt, actor, action: "password.reset_requested", target: email, details: {} };
      await recordForAccount(access, person.id, entry);
      return link;
    });
  }

  async #issue(
    { links }: AccessTransaction,
    actor: Actor,
    what: Pick<StoredLink, "purpose" | "workspaceId" | "email" | "role">,
    lifetimeMs: number = LIFETIME_MS[what.purpose],
  ): Promise<NewLink> {
    const createdAt = this.#environment.clock.now();
    const token = newToken();
    const link = {
      ...what,
      id: newId(what.purpose),
      creatorId: actor.id,
      createdBy: actor.name,
      createdAt,
      expiresAt: createdAt + lifetimeMs,
    };
    await links.put(link, hashToken(token));
    return { ...link, path: `/${link.purpose}#${token}` };
  }
}

export async function isSetupNeeded({ workspaces }: AccessReads): Promise<boolean> {
  return (await workspaces.countAdmins(FIRST_WORKSPACE_ID)) === 0;
}

export async function usableLink(
  access: AccessReads,
  token: string,
  now: Instant,
  purpose?: StoredLink["purpose"],
): Promise<StoredLink> {
  const link = await access.links.findByHash(hashToken(token));
  const isLive = link !== undefined && link.expiresAt > now && link.purpose === (purpose ?? link.purpose);
  if (isLive && (link.purpose !== "setup" || (await isSetupNeeded(access)))) return link;
  const fix = NEW_LINK[purpose ?? link?.purpose ?? "any"];
  throw new Refusal("not_found", "link_not_valid", `This link has expired, was used or was withdrawn. ${fix}`);
}
