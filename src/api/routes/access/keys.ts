import { type Change, endedInvitations } from "../../../access/audit.ts";
import type { KeyView } from "../../../contract/access.ts";
import type { KEY_ROUTES } from "../../../contract/routes/access.ts";
import { formatInstant } from "../../../core/time/timestamp.ts";
import type { StoredKey } from "../../../store/access.ts";
import type { Handlers } from "../../handler.ts";
import { pageRequest, viewPage } from "../../pages.ts";
import type { Services } from "../../services.ts";

export function keyHandlers({ access, store: { read } }: Services): Handlers<typeof KEY_ROUTES> {
  return {
    listKeys: async ({ workspaceId, query }) =>
      viewPage(await read.access.keys.list(workspaceId, pageRequest(query)), viewKey),

    createKey: async ({ caller, body: { name, role }, audit }) => {
      const key = await access.keys.create(caller, name, role, audit(changesOf));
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

function viewKey({ id, name, role, hint, createdBy, createdAt }: StoredKey): KeyView {
  return { id, name, role, hint, created_by: createdBy, created_at: formatInstant(createdAt) };
}

function changesOf({ id, name, role }: StoredKey): Change[] {
  return [{ target: name, details: { id, role } }];
}
