import type { z } from "zod";
import type {
  AuditEntryView,
  acceptInvitationRequest,
  CreatedInvitationView,
  CreatedKeyView,
  CreatedWorkspaceView,
  changePasswordRequest,
  InvitationView,
  invitationRequest,
  KeyView,
  keyRequest,
  LinkView,
  MemberView,
  ResetLinkView,
  resetPasswordRequest,
  SessionView,
  setUpRequest,
  signInRequest,
  WorkspaceView,
} from "../contract/access.ts";
import type { PageQuery, PageView } from "../contract/page.ts";
import type { MemberRole } from "../contract/roles.ts";
import { type Call, type ClientOptions, segment, send } from "./transport.ts";

/** Sign-in, workspaces, members, keys and the audit log. It is `access` on `BelfryClient`. */
export class AccessClient {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  /** Also answers when nobody is signed in. */
  async getSession(): Promise<SessionView> {
    return this.#send("GET", "/v1/session");
  }

  async signIn(body: z.input<typeof signInRequest>): Promise<SessionView> {
    return this.#send("POST", "/v1/session", { body });
  }

  async signOut(): Promise<void> {
    return this.#send("DELETE", "/v1/session");
  }

  /** Ends the person's other sessions. */
  async changePassword(body: z.input<typeof changePasswordRequest>): Promise<void> {
    return this.#send("POST", "/v1/session/password", { body });
  }

  /** Tells what a set-up, invitation or reset link is for, without using it up. */
  async inspectLink(token: string): Promise<LinkView> {
    return this.#send("POST", "/v1/links/inspect", { body: { token } });
  }

  /** Creates the first admin, and signs them in. */
  async setUp(body: z.input<typeof setUpRequest>): Promise<SessionView> {
    return this.#send("POST", "/v1/links/setup", { body });
  }

  /** Signs the person in. The answer's `workspace` is the one joined. */
  async acceptInvitation(body: z.input<typeof acceptInvitationRequest>): Promise<SessionView> {
    return this.#send("POST", "/v1/links/invite", { body });
  }

  /** Signs the person in, and ends their other sessions. */
  async resetPassword(body: z.input<typeof resetPasswordRequest>): Promise<SessionView> {
    return this.#send("POST", "/v1/links/reset", { body });
  }

  /** Needs the server's own key. */
  async createResetLink(email: string): Promise<ResetLinkView> {
    return this.#send("POST", "/v1/password-resets", { body: { email } });
  }

  async createWorkspace(name: string): Promise<CreatedWorkspaceView> {
    return this.#send("POST", "/v1/workspaces", { body: { name } });
  }

  /** Renames the workspace that this client works in. */
  async renameWorkspace(name: string): Promise<WorkspaceView> {
    return this.#send("PATCH", "/v1/workspace", { body: { name } });
  }

  async listMembers(query: PageQuery = {}): Promise<PageView<MemberView>> {
    return this.#send("GET", "/v1/members", { query });
  }

  async changeRole(personId: string, role: MemberRole): Promise<MemberView> {
    return this.#send("PATCH", `/v1/members/${segment(personId)}`, { body: { role } });
  }

  async removeMember(personId: string): Promise<void> {
    return this.#send("DELETE", `/v1/members/${segment(personId)}`);
  }

  /** Those that can still be accepted. */
  async listInvitations(query: PageQuery = {}): Promise<PageView<InvitationView>> {
    return this.#send("GET", "/v1/invitations", { query });
  }

  async invite(body: z.input<typeof invitationRequest>): Promise<CreatedInvitationView> {
    return this.#send("POST", "/v1/invitations", { body });
  }

  async revokeInvitation(id: string): Promise<void> {
    return this.#send("DELETE", `/v1/invitations/${segment(id)}`);
  }

  async listKeys(query: PageQuery = {}): Promise<PageView<KeyView>> {
    return this.#send("GET", "/v1/keys", { query });
  }

  async createKey(body: z.input<typeof keyRequest>): Promise<CreatedKeyView> {
    return this.#send("POST", "/v1/keys", { body });
  }

  async revokeKey(id: string): Promise<void> {
    return this.#send("DELETE", `/v1/keys/${segment(id)}`);
  }

  async listAudit(query: PageQuery = {}): Promise<PageView<AuditEntryView>> {
    return this.#send("GET", "/v1/audit", { query });
  }

  #send<Answer>(method: string, path: string, call: Call = {}): Promise<Answer> {
    return send(this.#options, method, path, call);
  }
}
