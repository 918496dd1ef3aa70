import type { Auth, Session } from "./auth.ts";
import type { AccessEnvironment } from "./environment.ts";
import { hashToken } from "./tokens.ts";

export const SESSION_COOKIE = "belfry_session";

export class Sessions {
  readonly #environment: AccessEnvironment;
  #auth: Promise<Auth> | undefined;

  constructor(environment: AccessEnvironment) {
    this.#environment = environment;
  }

  async signIn(email: string, password: string): Promise<Session | undefined> {
    const { people } = this.#environment.store.read.access;
    const before = await people.findByEmail(email);
    const session = await (await this.#loaded()).signIn(email, password);
    // A session won with the old password while it was being reset would outlive the reset.
    return (await people.findByEmail(email))?.passwordHash === before?.passwordHash ? session : undefined;
  }

  /** Takes a request's Cookie header. */
  async resume(cookie: string | undefined): Promise<Session | undefined> {
    return cookie?.includes(`${SESSION_COOKIE}=`) ? (await this.#loaded()).resume(cookie) : undefined;
  }

  /** Gives values for Set-Cookie. The session is removed here, since better-auth reports success even if it was not. */
  async signOut(session: Session | undefined): Promise<string[]> {
    const { store } = this.#environment;
    if (session) await store.write(({ access }) => access.people.removeSession(hashToken(session.token)));
    return (await this.#loaded()).clearingCookies();
  }

  #loaded(): Promise<Auth> {
    this.#auth ??= import("./auth.ts").then(({ createAuth }) => createAuth(this.#environment, SESSION_COOKIE));
    return this.#auth;
  }
}
