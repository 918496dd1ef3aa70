import { parseCookie, stringifySetCookie } from "cookie";
import type { Json } from "../core/json.ts";
import { Refusal, refuseAt } from "../core/problem.ts";
import type { Instant } from "../core/time/units.ts";
import { MINUTE, SECOND } from "../core/time/units.ts";
import type { AccessTransaction, Person, StoredLink } from "../store/access.ts";
import type { SealOwner } from "../store/secret-cipher.ts";
import type { Reads } from "../store/store.ts";
import { assertUnchanged } from "./accounts.ts";
import { recordForAccount } from "./audit.ts";
import { actorOf } from "./caller.ts";
import type { Identity } from "./claims.ts";
import type { AccessEnvironment } from "./environment.ts";
import type { Challenge, IdentityProvider } from "./identity-provider.ts";
import { usableLink } from "./links.ts";
import { admit, applyGroups } from "./memberships.ts";
import { isPasswordOf } from "./passwords.ts";
import type { Session, Sessions } from "./sessions.ts";
import { newId, newToken } from "./tokens.ts";

const VISIT_COOKIE = "belfry_sso";
const STEP_LIFE_MS = 15 * MINUTE;

/** What a person came for. */
export type Intent = {
  /** Of the set-up link or the invitation that they hold. */
  token: string | null;
  /** The signed-in person whose account is to be linked. */
  personId: string | null;
  /** The page that they wanted. */
  next: string | null;
};

/** Someone whom the provider has signed in, but who has yet to prove that the account at `email` is theirs. */
export type Claimant = { identity: Identity; intent: Intent; email: string };

export type SignOnOutcome = { next: string | null } & (
  | { session: Session; workspaceId: number | null }
  | { needsPassword: { email: string; ticket: string } }
);

/**
 * Signs people in by the identity provider. Until then nothing is stored: the browser carries each step's state, sealed,
 * so any node can take the next.
 */
export class SingleSignOn {
  readonly #environment: AccessEnvironment;
  readonly #sessions: Sessions;

  constructor(environment: AccessEnvironment, sessions: Sessions) {
    this.#environment = environment;
    this.#sessions = sessions;
  }

  get methods(): { sso: boolean; password: boolean } {
    return { sso: this.#environment.provider !== undefined, password: !this.#environment.arePasswordsOff };
  }

  async isLinked({ id }: Person): Promise<boolean> {
    const { store, provider } = this.#environment;
    return provider !== undefined && (await store.read.access.identities.ofPerson(id))?.issuer === provider.issuer;
  }

  /** Gives the provider's address, and the value for Set-Cookie without which its answer does not count. */
  async begin(intent: Intent, redirectUri: string): Promise<{ url: string; cookie: string }> {
    const challenge = { state: newToken(), nonce: newToken(), verifier: newToken(), redirectUri };
    const url = await this.#provider.addressFor(challenge);
    return { url, cookie: visitCookie(await this.#seal("visit", { challenge, intent }), STEP_LIFE_MS) };
  }

  /** Takes the query with which the browser came back, and its Cookie header. */
  async finish(answer: URLSearchParams, header: string | undefined, signedIn?: Session): Promise<SignOnOutcome> {
    const sealed = parseCookie(header ?? "")[VISIT_COOKIE] ?? "";
    const { challenge, intent } = this.#open<{ challenge: Challenge; intent: Intent }>("visit", sealed);
    const isSamePerson = intent.personId === null || intent.personId === signedIn?.person.id;
    if (answer.get("state") !== challenge.state || !isSamePerson) throw outdated();
    const identity = await this.#provider.identify(challenge, answer);
    return this.#enter(identity, intent, async () => (intent.personId === null ? undefined : signedIn?.person));
  }

  claimantOf(ticket: string): Claimant {
    return this.#open("ticket", ticket);
  }

  async finishWithPassword({ identity, intent, email }: Claimant, password: string): Promise<SignOnOutcome> {
    const person = await this.#environment.store.read.access.people.findByEmail(email);
    if (!(await isPasswordOf(person?.passwordHash, password)))
      refuseAt(["password"], "wrong_password", `This is not the password of ${email} in Belfry.`);
    return this.#enter(identity, intent, async (access) => {
      // A ticket that has been used would bring back the groups that the person had then.
      if (await access.identities.find(this.#provider.issuer, identity.subject)) throw outdated();
      await assertUnchanged(access, email, person);
      return person;
    });
  }

  unlink({ person, method }: Session): Promise<void> {
    const { store, clock } = this.#environment;
    return store.write(async ({ access }) => {
      if (!(await access.identities.ofPerson(person.id)))
        throw new Refusal("conflict", "not_linked", "Your account is not linked to single sign-on.");
      if (method === "sso") {
        const message = "This could lock you out. Sign in with your password or a reset link first.";
        throw new Refusal("conflict", "signed_in_by_sso", message);
      }
      await access.identities.remove(person.id);
      await this.#record(access, person, "account.unlinked");
      await applyGroups(access, person, clock.now());
    });
  }

  /** `ownerOf` gives the account that the visitor has proved to be theirs, if any. */
  async #enter(
    identity: Identity,
    intent: Intent,
    ownerOf: (access: AccessTransaction) => Promise<Person | undefined>,
  ): Promise<SignOnOutcome> {
    const { store, clock } = this.#environment;
    const { issuer } = this.#provider;
    const { next, token } = intent;
    const outcome = await store.write(async (transaction): Promise<SignOnOutcome | undefined> => {
      const { access } = transaction;
      const link = token === null ? undefined : await joiningLink(access, token, clock.now());
      const owner = await ownerOf(access);
      const linked = await access.identities.find(issuer, identity.subject);
      if (owner && linked && linked.personId !== owner.id)
        throw new Refusal(
          "conflict",
          "already_linked",
          "You are signed in at the provider as someone who has another account here.",
        );
      const email = link?.email ?? identity.email;
      const existing = linked ? await access.people.find(linked.personId) : (owner ?? (await accountAt(access, email)));
      if (existing && !linked) {
        await this.#assertUnlinked(access, existing);
        if (!owner) {
          const claimant: Claimant = { identity, intent, email: existing.email };
          return {
            next,
            needsPassword: { email: existing.email, ticket: await this.#seal("ticket", claimant, transaction) },
          };
        }
      }
      const person = existing ?? (await this.#addPerson(access, identity, link));
      if (person === undefined) return undefined;
      if (link?.email && link.email !== person.email) {
        const message = `This invitation is for ${link.email}, but single sign-on knows you as ${person.email}. Ask for an invitation to that address.`;
        throw new Refusal("conflict", "other_address", message);
      }
      await access.identities.put({ personId: person.id, issuer, subject: identity.subject, groups: identity.groups });
      if (link) await admit(access, person, link, clock.now());
      await applyGroups(access, person, clock.now());
      if (existing && !linked) await this.#record(access, person, "account.linked");
      // No refusal yet, which would roll back the end of their roles.
      if ((await access.workspaces.ofPerson(person.id)).length === 0) return undefined;
      return {
        next,
        workspaceId: link?.workspaceId ?? null,
        session: await this.#sessions.start(transaction, person, "sso"),
      };
    });
    if (outcome) return outcome;
    const message = `${identity.email ?? "Your account at the provider"} has no access to Belfry. Ask an admin to add you to a group that has, or for an invitation. If you have an invitation, open its link.`;
    throw new Refusal("forbidden", "no_access", message);
  }

  /** Gives nothing if neither a link nor a group lets them in. */
  async #addPerson(access: AccessTransaction, identity: Identity, link?: StoredLink): Promise<Person | undefined> {
    if (!link && (await access.groups.named(identity.groups)).length === 0) return undefined;
    // Admins go by the address when they give roles, so it must not be one that its holder has merely typed in.
    const email = link?.email ?? (identity.isEmailUnverified && !link ? null : identity.email);
    if (email === null) {
      const message =
        "The identity provider gave no verified email address for you. Verify it there, or ask an admin for an invitation.";
      throw new Refusal("forbidden", "no_email", message);
    }
    const person = { id: newId("person"), name: identity.name ?? (email.split("@")[0] as string), email };
    await access.people.add({ ...person, passwordHash: "", createdAt: this.#environment.clock.now() });
    return person;
  }

  /** A link to an earlier provider gives way. */
  async #assertUnlinked({ identities }: AccessTransaction, { id, email }: Person): Promise<void> {
    if ((await identities.ofPerson(id))?.issuer !== this.#provider.issuer) return;
    const message = `The account of ${email} is linked to another user of the identity provider. Its owner can unlink it under "Your account", after signing in with a password or a reset link.`;
    throw new Refusal("conflict", "already_linked", message);
  }

  #record(access: AccessTransaction, person: Person, action: string): Promise<void> {
    const entry = {
      at: this.#environment.clock.now(),
      actor: actorOf(person),
      action,
      target: person.email,
      details: {},
    };
    return recordForAccount(access, person.id, entry);
  }

  get #provider(): IdentityProvider {
    const { provider } = this.#environment;
    if (provider) return provider;
    throw new Refusal("conflict", "sso_off", "This server has no single sign-on. It is set with BELFRY_OIDC_ISSUER.");
  }

  #seal(step: Step, content: Json, reads: Reads = this.#environment.store.read): Promise<string> {
    const { keyring, clock } = this.#environment;
    return keyring.seal(reads, ownerOfStep(step), JSON.stringify({ content, expiresAt: clock.now() + STEP_LIFE_MS }));
  }

  #open<Content>(step: Step, sealed: string): Content {
    const { keyring, clock } = this.#environment;
    const { content, expiresAt = 0 } = JSON.parse(keyring.open(ownerOfStep(step), sealed) ?? "{}");
    if (expiresAt <= clock.now()) throw outdated();
    return content;
  }
}

type Step = "visit" | "ticket";

function ownerOfStep(name: Step): SealOwner {
  return { workspaceId: 0, kind: "single sign-on", name };
}

/** The value for Set-Cookie. Without arguments, it makes the browser forget the visit. */
export function visitCookie(value = "", lifeMs = 0): string {
  return stringifySetCookie(VISIT_COOKIE, value, {
    maxAge: lifeMs / SECOND,
    path: "/v1/sso",
    httpOnly: true,
    sameSite: "lax",
  });
}

function outdated(): Refusal {
  return new Refusal("conflict", "invalid_state", "This sign-in is too old, or was begun elsewhere. Begin it again.");
}

async function accountAt({ people }: AccessTransaction, email: string | null): Promise<Person | undefined> {
  return email === null ? undefined : people.findByEmail(email);
}

/** A reset link is no way into a workspace, and counts as an invitation that is not valid. */
async function joiningLink(access: AccessTransaction, token: string, now: Instant): Promise<StoredLink> {
  const link = await usableLink(access, token, now);
  return link.purpose === "reset" ? usableLink(access, token, now, "invite") : link;
}
