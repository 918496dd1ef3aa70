import type { z } from "zod";
import { type Change, endedInvitations } from "../../../access/audit.ts";
import type { KeyView, keyRequest } from "../../../contract/access.ts";
import type { KEY_ROUTES } from "../../../contract/routes/access.ts";
import { refuseAt } from "../../../core/problem.ts";
import { formatInstant } from "../../../core/time/timestamp.ts";
import type { Instant } from "../../../core/time/units.ts";
import type { StoredKey } from "../../../store/access.ts";
import type { Handlers } from "../../handler.ts";
import { pageRequest, viewPage } from "../../pages.ts";
import type { Services } from "../../services.ts";

export function keyHandlers({ access, store: { read }, clock }: Services): Handlers<typeof KEY_ROUTES> {
  return {
    listKeys: async ({ workspaceId, query }) =>
      viewPage(await read.access.keys.list(workspaceId, pageRequest(query)), viewKey),

    createKey: async ({ caller, body, audit }) => {
      const request = { name: body.name, role: body.role, expiresAt: endOf(body, clock.now()) };
      const key = await access.keys.create(caller, request, audit(changesOf));
      return { ...viewKey(key), key: key.token };
    },

    revokeKey: async ({ workspaceId, params: { id }, audit }) => {
      await access.keys.revoke(
        workspaceId,
        id,
        audit((key) => [...changesOf(key), ...endedInvitations(key)]),
      );
    },
  };
}

function endOf({ expires_at, expires_in }: z.output<typeof keyRequest>, now: Instant): Instant | null {
  if (expires_at === undefined) return expires_in === undefined ? null : now + expires_in;
  if (expires_in !== undefined)
    refuseAt(["expires_in"], "invalid_field", "A key has one end. Give a time or a duration, not both.");
  if (expires_at <= now) refuseAt(["expires_at"], "invalid_field", "This time has passed. Choose a later one.");
  return expires_at;
}

function viewKey({ id, name, role, hint, createdBy, createdAt, expiresAt, lastUsedAt }: StoredKey): KeyView {
  return {
    id,
    name,
    role,
    hint,
    created_by: createdBy,
    created_at: formatInstant(createdAt),
    expires_at: expiresAt === null ? null : formatInstant(expiresAt),
    last_used_at: lastUsedAt === null ? null : formatInstant(lastUsedAt),
  };
}

function changesOf({ id, name, role, expiresAt }: StoredKey): Change[] {
  return [{ target: name, details: { id, role, ...(expiresAt !== null && { expires_at: formatInstant(expiresAt) }) } }];
}
