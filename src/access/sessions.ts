// A session is a random token in a signed cookie. The store has only the token's hash.
import { timingSafeEqual } from "node:crypto";
import { parseCookie, stringifySetCookie } from "cookie";
import type { Instant } from "../core/time/units.ts";
import { DAY, SECOND } from "../core/time/units.ts";
import type { Person } from "../store/access.ts";
import type { SecretKey } from "../store/keyring.ts";
import type { Transaction } from "../store/store.ts";
import { StoreUnavailable } from "../store/store.ts";
import type { AccessEnvironment } from "./environment.ts";
import { isPasswordOf } from "./passwords.ts";
import { hashToken, newToken } from "./tokens.ts";

export const SESSION_COOKIE = "belfry_session";

const IDLE_MS = 14 * DAY;
// Renewing on every use would make each request a write.
const RENEW_AFTER_MS = DAY;

export interface Session {
  person: Person;
  token: string;
  /** Values for Set-Cookie. Empty if the browser's cookie is up to date. */
  cookies: string[];
}

export class Sessions {
  readonly #environment: AccessEnvironment;

  constructor(environment: AccessEnvironment) {
    this.#environment = environment;
  }

  async signIn(email: string, password: string): Promise<Session | undefined> {
    const { store } = this.#environment;
    const person = await store.read.access.people.findByEmail(email);
    if (!(await isPasswordOf(person?.passwordHash, password)) || person === undefined) return undefined;
    return store.write(async (transaction) => {
      // A session won with the old password while it was being reset would outlive the reset.
      const isUnchanged = (await transaction.access.people.find(person.id))?.passwordHash === person.passwordHash;
      return isUnchanged ? this.#start(transaction, person) : undefined;
    });
  }

  /** Takes a request's Cookie header. */
  async resume(header: string | undefined): Promise<Session | undefined> {
    const { store, clock, keyring } = this.#environment;
    const { people } = store.read.access;
    const value = parseCookie(header ?? "")[SESSION_COOKIE] ?? "";
    const [token = ""] = value.split(".");
    const signer = keyring.all.find((key) => isSameText(value, signed(key, token)));
    if (signer === undefined) return undefined;
    const stored = await people.findSession(hashToken(token));
    if (stored === undefined || stored.expiresAt <= clock.now()) return undefined;
    const person = await people.find(stored.personId);
    if (person === undefined) return undefined;
    const isAgeing = stored.expiresAt - clock.now() <= IDLE_MS - RENEW_AFTER_MS;
    const expiresAt = (isAgeing && (await this.#renew(token))) || stored.expiresAt;
    // After a rekey the cookie is signed anew, so that the session outlasts the old key.
    const key = await keyring.inUse(store.read);
    const isCurrent = key === signer && expiresAt === stored.expiresAt;
    const cookies = isCurrent ? [] : cookiesFor(signed(key, token), expiresAt - clock.now());
    return { person: withoutPassword(person), token, cookies };
  }

  /** Gives the values for Set-Cookie that make a browser forget its session. */
  async signOut(session: Session | undefined): Promise<string[]> {
    const { store } = this.#environment;
    if (session) await store.write(({ access }) => access.people.removeSession(hashToken(session.token)));
    return cookiesFor("", 0);
  }

  /** For a person who has proved who they are, in whichever way. */
  async #start(transaction: Transaction, person: Person): Promise<Session> {
    const [token, now] = [newToken(), this.#environment.clock.now()];
    await transaction.access.people.addSession({
      tokenHash: hashToken(token),
      personId: person.id,
      createdAt: now,
      expiresAt: now + IDLE_MS,
    });
    const key = await this.#environment.keyring.inUse(transaction);
    return { person: withoutPassword(person), token, cookies: cookiesFor(signed(key, token), IDLE_MS) };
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
