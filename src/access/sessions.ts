// A session is a random token in a signed cookie. The store has only the token's hash.
import { createHmac, hkdfSync, timingSafeEqual } from "node:crypto";
import { parseCookie, stringifySetCookie } from "cookie";
import { DAY, SECOND } from "../core/time/units.ts";
import type { AccessTransaction, Person } from "../store/access.ts";
import { StoreUnavailable } from "../store/store.ts";
import type { AccessEnvironment } from "./environment.ts";
import { isPasswordOf } from "./passwords.ts";
import { hashToken, newToken } from "./tokens.ts";

export const SESSION_COOKIE = "belfry_session";

const IDLE_MS = 14 * DAY;
// Renewing on every use would make each request a write.
const RENEW_AFTER_MS = DAY;
const SIGNING_KEY_BYTES = 32;

export interface Session {
  person: Person;
  token: string;
  /** Values for Set-Cookie. Empty if the browser's cookie is up to date. */
  cookies: string[];
}

export class Sessions {
  readonly #environment: AccessEnvironment;
  /** The signature ties a session to the server's secret key, so that a new key ends them all. */
  readonly #signingKey: string;

  constructor(environment: AccessEnvironment) {
    this.#environment = environment;
    const key = hkdfSync("sha256", environment.secretKey, "", "belfry sessions", SIGNING_KEY_BYTES);
    this.#signingKey = Buffer.from(key).toString("hex");
  }

  async signIn(email: string, password: string): Promise<Session | undefined> {
    const { store } = this.#environment;
    const person = await store.read.access.people.findByEmail(email);
    if (!(await isPasswordOf(person?.passwordHash, password)) || person === undefined) return undefined;
    return store.write(async ({ access }) => {
      // A session won with the old password while it was being reset would outlive the reset.
      const isUnchanged = (await access.people.find(person.id))?.passwordHash === person.passwordHash;
      return isUnchanged ? this.#start(access, person) : undefined;
    });
  }

  /** Takes a request's Cookie header. */
  async resume(header: string | undefined): Promise<Session | undefined> {
    const { store, clock } = this.#environment;
    const { people } = store.read.access;
    const token = this.#tokenIn(header);
    if (token === undefined) return undefined;
    const stored = await people.findSession(hashToken(token));
    if (stored === undefined || stored.expiresAt <= clock.now()) return undefined;
    const person = await people.find(stored.personId);
    if (person === undefined) return undefined;
    const isAgeing = stored.expiresAt - clock.now() <= IDLE_MS - RENEW_AFTER_MS;
    return { person: withoutPassword(person), token, cookies: isAgeing ? await this.#renew(token) : [] };
  }

  /** Gives the values for Set-Cookie that make a browser forget its session. */
  async signOut(session: Session | undefined): Promise<string[]> {
    const { store } = this.#environment;
    if (session) await store.write(({ access }) => access.people.removeSession(hashToken(session.token)));
    return cookiesFor("", 0);
  }

  /** For a person who has proved who they are, in whichever way. */
  async #start({ people }: AccessTransaction, person: Person): Promise<Session> {
    const [token, now] = [newToken(), this.#environment.clock.now()];
    await people.addSession({
      tokenHash: hashToken(token),
      personId: person.id,
      createdAt: now,
      expiresAt: now + IDLE_MS,
    });
    return { person: withoutPassword(person), token, cookies: cookiesFor(this.#signed(token), IDLE_MS) };
  }

  async #renew(token: string): Promise<string[]> {
    const { store, clock } = this.#environment;
    try {
      await store.write(({ access }) => access.people.extendSession(hashToken(token), clock.now() + IDLE_MS));
      return cookiesFor(this.#signed(token), IDLE_MS);
    } catch (error) {
      // A full disk is when people most need to look. The next request tries again.
      if (error instanceof StoreUnavailable) return [];
      throw error;
    }
  }

  #signed(token: string): string {
    return `${token}.${createHmac("sha256", this.#signingKey).update(token).digest("base64")}`;
  }

  #tokenIn(header: string | undefined): string | undefined {
    const value = parseCookie(header ?? "")[SESSION_COOKIE];
    if (value === undefined) return undefined;
    const [token = ""] = value.split(".");
    const [given, expected] = [Buffer.from(value), Buffer.from(this.#signed(token))];
    return given.length === expected.length && timingSafeEqual(given, expected) ? token : undefined;
  }
}

function cookiesFor(value: string, lifeMs: number): string[] {
  return [
    stringifySetCookie(SESSION_COOKIE, value, { maxAge: lifeMs / SECOND, path: "/", httpOnly: true, sameSite: "lax" }),
  ];
}

function withoutPassword({ id, name, email }: Person): Person {
  return { id, name, email };
}
