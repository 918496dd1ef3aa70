// A session is a random token in a signed cookie. The store has only the token's hash.
import { timingSafeEqual } from "node:crypto";
import { parseCookie, stringifySetCookie } from "cookie";
import type { Instant } from "../core/time/units.ts";
import { DAY, SECOND } from "../core/time/units.ts";
import type { Membership, Person, SignInMethod, StoredPerson } from "../store/access.ts";
import type { SecretKey } from "../store/keyring.ts";
import type { Transaction } from "../store/store.ts";
import { StoreUnavailable } from "../store/store.ts";
import type { AccessEnvironment } from "./environment.ts";
import { assertPasswordsOn, isPasswordOf } from "./passwords.ts";
import { hashToken, newToken } from "./tokens.ts";

export const SESSION_COOKIE = "belfry_session";

const IDLE_MS = 14 * DAY;
// Renewing on every use would make each request a write.
const RENEW_AFTER_MS = DAY;
/** Of a session that has the roles of groups. Only a new sign-in shows that a person has left one. */
const FIXED_LIFE_MS = DAY;

export interface Session {
  person: Person;
  token: string;
  method: SignInMethod;
  expiresAt: Instant;
  /** Values for Set-Cookie. Empty if the browser's cookie is up to date. */
  cookies: string[];
}

export class Sessions {
  readonly #environment: AccessEnvironment;

  constructor(environment: AccessEnvironment) {
    this.#environment = environment;
  }

  async signIn(email: string, password: string): Promise<Session | undefined> {
    assertPasswordsOn(this.#environment);
    const person = await this.#environment.store.read.access.people.findByEmail(email);
    return (await isPasswordOf(person?.passwordHash, password)) && person ? this.afterPassword(person) : undefined;
  }

  /** For a person who has just given or set their password. `after` is the set-up or reset link, or the session that changed it. */
  afterPassword(person: StoredPerson, after?: "link" | Session): Promise<Session | undefined> {
    const { store, provider, arePasswordsOff } = this.#environment;
    return store.write(async (transaction) => {
      // A session won with the old password while it was being reset would outlive the reset.
      const isUnchanged = (await transaction.access.people.find(person.id))?.passwordHash === person.passwordHash;
      if (!isUnchanged) return undefined;
      // The way back in while the provider is down, so it has to give the roles of groups too.
      if (
        after === "link" &&
        provider &&
        (arePasswordsOff || (await transaction.access.identities.ofPerson(person.id)))
      )
        return this.start(transaction, person, "link");
      // A change of password must not make such a session last longer.
      if (typeof after === "object" && after.method !== "password")
        return this.start(transaction, person, after.method, after.expiresAt);
      return this.start(transaction, person, "password");
    });
  }

  /** Takes a request's Cookie header. */
  async resume(header: string | undefined): Promise<Session | undefined> {
    const { store, clock, keyring, arePasswordsOff } = this.#environment;
    const { people } = store.read.access;
    const value = parseCookie(header ?? "")[SESSION_COOKIE] ?? "";
    const [token = ""] = value.split(".");
    const signer = keyring.all.find((key) => isSameText(value, signed(key, token)));
    if (signer === undefined) return undefined;
    const stored = await people.findSession(hashToken(token));
    if (stored === undefined || stored.expiresAt <= clock.now()) return undefined;
    const { method } = stored;
    if (method === "password" && arePasswordsOff) return undefined;
    const person = await people.find(stored.personId);
    if (person === undefined) return undefined;
    const isAgeing = method === "password" && stored.expiresAt - clock.now() <= IDLE_MS - RENEW_AFTER_MS;
    const expiresAt = (isAgeing && (await this.#renew(token))) || stored.expiresAt;
    // After a rekey the cookie is signed anew, so that the session outlasts the old key.
    const key = await keyring.inUse(store.read);
    const isCurrent = key === signer && expiresAt === stored.expiresAt;
    const cookies = isCurrent ? [] : cookiesFor(signed(key, token), expiresAt - clock.now());
    return { person: withoutPassword(person), token, method, expiresAt, cookies };
  }

  /** A password says nothing of a person's groups, so it gives only their own roles. */
  workspacesOf({ person, method }: Session): Promise<Membership[]> {
    return this.#environment.store.read.access.workspaces.ofPerson(
      person.id,
      method === "password" ? "own roles" : "all roles",
    );
  }

  /** Gives the values for Set-Cookie that make a browser forget its session. */
  async signOut(session: Session | undefined): Promise<string[]> {
    const { store } = this.#environment;
    if (session) await store.write(({ access }) => access.people.removeSession(hashToken(session.token)));
    return cookiesFor("", 0);
  }

  /** For a person who has proved who they are, in whichever way. */
  async start(transaction: Transaction, person: Person, method: SignInMethod, endsAt?: Instant): Promise<Session> {
    const { clock, keyring } = this.#environment;
    const [token, createdAt] = [newToken(), clock.now()];
    const expiresAt = endsAt ?? createdAt + (method === "password" ? IDLE_MS : FIXED_LIFE_MS);
    await transaction.access.people.addSession({
      tokenHash: hashToken(token),
      personId: person.id,
      method,
      createdAt,
      expiresAt,
    });
    const cookies = cookiesFor(signed(await keyring.inUse(transaction), token), expiresAt - createdAt);
    return { person: withoutPassword(person), token, method, expiresAt, cookies };
  }

  /** Gives the new end, if it could be stored. */
  async #renew(token: string): Promise<Instant | undefined> {
    const { store, clock } = this.#environment;
    const expiresAt = clock.now() + IDLE_MS;
    try {
      await store.write(({ access }) => access.people.extendSession(hashToken(token), expiresAt));
      return expiresAt;
    } catch (error) {
      // A full disk is when people most need to look. The next request tries again.
      if (error instanceof StoreUnavailable) return undefined;
      throw error;
    }
  }
}

/** The signature ties a session to the server's secret key, so that the database alone cannot make one. */
function signed(key: SecretKey, token: string): string {
  return `${token}.${key.sign(token).toString("base64")}`;
}

function isSameText(given: string, expected: string): boolean {
  const [one, other] = [Buffer.from(given), Buffer.from(expected)];
  return one.length === other.length && timingSafeEqual(one, other);
}

function cookiesFor(value: string, lifeMs: number): string[] {
  return [
    stringifySetCookie(SESSION_COOKIE, value, {
      maxAge: Math.round(lifeMs / SECOND),
      path: "/",
      httpOnly: true,
      sameSite: "lax",
    }),
  ];
}

function withoutPassword({ id, name, email }: Person): Person {
  return { id, name, email };
}
