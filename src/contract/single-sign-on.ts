import { z } from "zod";
import { sessionView } from "./access.ts";
import { MEMBER_ROLES } from "./roles.ts";

/** The page of the web app to which the identity provider sends people back. */
export const SSO_PATH = "/sso";

/** The page travels in a cookie. */
export const LONGEST_NEXT = 1500;

export const beginSsoRequest = z.strictObject({
  token: z.string().max(100).optional().describe("Of a set-up link or an invitation, to join by."),
  link_account: z.boolean().optional().describe("Links the account of the person who is signed in."),
  next: z.string().max(LONGEST_NEXT).optional().describe("Is given back at the end."),
});

export const begunSsoView = z.object({ url: z.string().describe("Where the browser goes to sign in.") });

export const finishSsoRequest = z.strictObject({
  query: z.string().describe("The query with which the browser came back."),
});

export const ssoView = z.object({
  session: sessionView.nullable(),
  needs_password: z
    .object({ email: z.string(), ticket: z.string() })
    .nullable()
    .describe("In place of a session: this address has an account, which only its password can link."),
  next: z.string().nullable(),
});
export type SsoView = z.output<typeof ssoView>;

export const groupView = z.object({ name: z.string(), role: z.enum(MEMBER_ROLES) });
export type GroupView = z.output<typeof groupView>;
