// Importing better-auth is slow, so this file is loaded only when someone first signs in or brings a cookie.
import { hkdfSync } from "node:crypto";
import { createAdapterFactory } from "better-auth/adapters";
import { isAPIError } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import { DAY, SECOND } from "../core/time/units.ts";
import type { Person } from "../store/access.ts";
import { adaptStore } from "./auth-adapter.ts";
import { withAuthContext } from "./auth-context.ts";
import type { AccessEnvironment } from "./environment.ts";

const SECRET_BYTES = 32;
const IDLE_MS = 14 * DAY;

/** `cookies` are values for Set-Cookie. */
export interface Session {
  person: Person;
  token: string;
  cookies: string[];
}

export interface Auth {
  signIn(email: string, password: string): Promise<Session | undefined>;
  resume(cookie: string): Promise<Session | undefined>;
  /** The values for Set-Cookie that make a browser forget its session. */
  clearingCookies(): Promise<string[]>;
}

export function createAuth({ store, secretKey }: AccessEnvironment, cookieName: string): Auth {
  const secret = Buffer.from(hkdfSync("sha256", secretKey, "", "belfry sessions", SECRET_BYTES)).toString("hex");
  const { api } = betterAuth({
    // As a list, it cannot be overridden by a stray BETTER_AUTH_SECRETS.
    secrets: [{ version: 1, value: secret }],
    // It serves no route of its own and makes no link.
    baseURL: "http://localhost",
    database: createAdapterFactory({ config: { adapterId: "belfry" }, adapter: () => adaptStore(store) }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    session: { expiresIn: IDLE_MS / SECOND, updateAge: DAY / SECOND },
    advanced: { useSecureCookies: false, cookiePrefix: "belfry", cookies: { session_token: { name: cookieName } } },
    telemetry: { enabled: false },
    logger: { disabled: true },
  });
  const personOf = ({ id, name, email }: Person): Person => ({ id, name, email });

  return {
    async signIn(email, password) {
      try {
        const { response, headers } = await withAuthContext(() =>
          api.signInEmail({ body: { email, password }, returnHeaders: true }),
        );
        return { person: personOf(response.user), token: response.token, cookies: headers.getSetCookie() };
      } catch (error) {
        if (isAPIError(error) && error.statusCode === 401) return undefined;
        throw error;
      }
    },
    async resume(cookie) {
      try {
        const { response, headers } = await withAuthContext(() =>
          api.getSession({ headers: new Headers({ cookie }), returnHeaders: true }),
        );
        if (!response) return undefined;
        return { person: personOf(response.user), token: response.session.token, cookies: headers.getSetCookie() };
      } catch (error) {
        if (isAPIError(error) && error.statusCode === 401) return undefined;
        throw (error as Error).cause ?? error;
      }
    },
    async clearingCookies() {
      const { headers } = await withAuthContext(() => api.signOut({ headers: new Headers(), returnHeaders: true }));
      return headers.getSetCookie();
    },
  };
}
