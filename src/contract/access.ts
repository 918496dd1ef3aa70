import { z } from "zod";
import { instantView } from "../core/run/view.ts";
import { choice, duration, field, timestamp } from "../core/schema/fields.ts";
import { invalidField } from "../core/schema/readers.ts";
import { DAY, MINUTE } from "../core/time/units.ts";
import { quote } from "../core/wording.ts";
import { MEMBER_ROLES, ROLES } from "./roles.ts";

export const PASSWORD_CHARACTERS = { min: 10, max: 128 };
const NAME_CHARACTERS = 100;
const EMAIL_CHARACTERS = 254;
const GROUP_CHARACTERS = 256;

const name = field<string, string>({ type: "string", minLength: 1, maxLength: NAME_CHARACTERS }, (value): string => {
  const text = typeof value === "string" ? value.trim() : "";
  if (text !== "" && text.length <= NAME_CHARACTERS && text.isWellFormed() && !/\p{Cc}/u.test(text)) return text;
  throw invalidField(`A name is one line of text, 1 to ${NAME_CHARACTERS} characters long, not ${quote(value)}.`);
});

const email = field<string, string>({ type: "string", format: "email" }, (value): string => {
  const text = typeof value === "string" ? value.trim().toLowerCase() : "";
  if (text.length <= EMAIL_CHARACTERS && z.regexes.email.test(text)) return text;
  throw invalidField("Expected an email address, such as ada@example.com.");
});

/** The rules for what an identity provider says of someone who has no account yet. */
export const newcomer = { name, email };

/** Compared exactly, as the provider spells it. */
export const groupName = field<string, string>({ type: "string", maxLength: GROUP_CHARACTERS }, (value): string => {
  const text = typeof value === "string" ? value : "";
  if (text !== "" && text.length <= GROUP_CHARACTERS && text.isWellFormed() && !/\p{Cc}/u.test(text)) return text;
  throw invalidField(
    `A group's name is one line of text, 1 to ${GROUP_CHARACTERS} characters long, not ${quote(value)}.`,
  );
});

// No message repeats a password or a token.
const password = field<string, string>({ type: "string", format: "password" }, (value): string => {
  if (typeof value === "string" && value !== "" && value.length <= PASSWORD_CHARACTERS.max) return value;
  throw invalidField(`Enter the password, as text of at most ${PASSWORD_CHARACTERS.max} characters.`);
});

const newPassword = field<string, string>(
  { type: "string", format: "password", minLength: PASSWORD_CHARACTERS.min, maxLength: PASSWORD_CHARACTERS.max },
  (value): string => {
    const { min, max } = PASSWORD_CHARACTERS;
    if (typeof value === "string" && value.length >= min && value.length <= max) return value;
    throw invalidField(`Choose a password of ${min} to ${max} characters.`);
  },
);

const token = z.string().describe('What follows the "#" in the link.');

export const signInRequest = z.strictObject({ email, password });
export const changePasswordRequest = z.strictObject({ current_password: password, new_password: newPassword });
export const setUpRequest = z.strictObject({ token, name, email, password: newPassword });
export const linkRequest = z.strictObject({ token });
export const acceptInvitationRequest = z.strictObject({
  token,
  name: name.optional().describe("Needed for a new account."),
  password: password
    .optional()
    .describe("The new account's, or that of the existing one. Not needed when signed in as the person invited."),
});
export const chosenPassword = z.object({ password: newPassword });
export const resetLinkRequest = z.strictObject({ email });
export const resetPasswordRequest = z.strictObject({ token, password: newPassword });
export const workspaceRequest = z.strictObject({ name });
export const memberRequest = z.strictObject({ role: choice(MEMBER_ROLES) });
export const keyRequest = z.strictObject({
  name,
  role: choice(ROLES),
  expires_at: timestamp.optional().describe("When it stops working. Default: never."),
  expires_in: duration(MINUTE, 3650 * DAY)
    .optional()
    .describe("In place of `expires_at`."),
});

export const ssoPasswordRequest = z.strictObject({
  ticket: z.string().describe("From the answer that asked for the password."),
  password,
});
export const invitationRequest = z.strictObject({
  email,
  role: choice(MEMBER_ROLES),
  expires_in: duration(MINUTE, 30 * DAY)
    .optional()
    .describe("Default: 7 days."),
});

const personView = z.object({ id: z.string(), name: z.string(), email: z.string() });
export type PersonView = z.output<typeof personView>;

export const workspaceView = z.object({
  id: z.int(),
  name: z.string(),
  role: z.enum(ROLES).describe("The caller's role there."),
});
export type WorkspaceView = z.output<typeof workspaceView>;

export const createdWorkspaceView = workspaceView.extend({
  key: z.string().nullable().describe("When a key asks: an admin key of the new workspace, shown only this once."),
});
export type CreatedWorkspaceView = z.output<typeof createdWorkspaceView>;

export const sessionView = z.object({
  setup_needed: z.boolean().describe("There is no admin yet. The server prints a link at its start to create one."),
  person: personView.nullable().describe("Null for a key, and when nobody is signed in."),
  account: z
    .object({
      signed_in_by: z.enum(["password", "sso", "link"]),
      has_password: z.boolean(),
      is_linked: z.boolean().describe("To a user of the identity provider."),
    })
    .nullable()
    .describe("Null when `person` is."),
  sign_in: z.object({ password: z.boolean(), sso: z.boolean() }).describe("The ways in that this server offers."),
  key: z.object({ id: z.string(), name: z.string() }).nullable(),
  workspace: workspaceView.nullable().describe("The one asked for if the caller belongs to it, or else their first."),
  workspaces: z.array(workspaceView),
});
export type SessionView = z.output<typeof sessionView>;

export const memberView = personView.extend({
  role: z.enum(MEMBER_ROLES),
  group: z.string().nullable().describe("The group that gives this role. Null if it is their own."),
  joined_at: instantView,
});
export type MemberView = z.output<typeof memberView>;

export const invitationView = z.object({
  id: z.string(),
  email: z.string(),
  role: z.enum(MEMBER_ROLES),
  invited_by: z.string(),
  created_at: instantView,
  expires_at: instantView,
});
export type InvitationView = z.output<typeof invitationView>;

const url = z.string().describe("The link to pass on. It works once, and is shown only this once.");

export const createdInvitationView = invitationView.extend({ url });
export type CreatedInvitationView = z.output<typeof createdInvitationView>;

export const resetLinkView = z.object({ email: z.string(), url, expires_at: instantView });
export type ResetLinkView = z.output<typeof resetLinkView>;

export const linkView = z.object({
  purpose: z.enum(["setup", "invite", "reset"]),
  email: z.string().nullable().describe("Whom it is for. Null for set-up."),
  has_account: z.boolean().describe("If so, an invitation asks for that account's password, and for no name."),
  workspace: z.string().nullable().describe("The name of the workspace that it leads into."),
  role: z.enum(MEMBER_ROLES).nullable(),
  expires_at: instantView,
});
export type LinkView = z.output<typeof linkView>;

export const keyView = z.object({
  id: z.string(),
  name: z.string(),
  role: z.enum(ROLES),
  hint: z.string().describe("The key's last four characters."),
  created_by: z.string(),
  created_at: instantView,
  expires_at: instantView.nullable(),
  last_used_at: instantView.nullable().describe("To within a minute."),
});
export type KeyView = z.output<typeof keyView>;

export const createdKeyView = keyView.extend({ key: z.string().describe("Shown only this once.") });
export type CreatedKeyView = z.output<typeof createdKeyView>;

export const actorView = z.object({
  type: z.enum(["person", "key"]),
  id: z.string(),
  name: z.string().describe("A person's email address or a key's name, as it was then."),
});
export type ActorView = z.output<typeof actorView>;

export const auditEntryView = z.object({
  id: z.int(),
  at: instantView,
  actor: actorView,
  action: z.string().describe('As in "automation.published".'),
  target: z.string().nullable().describe("The name or id of what was changed."),
  details: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
});
export type AuditEntryView = z.output<typeof auditEntryView>;
