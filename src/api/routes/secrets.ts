import type { SECRET_ROUTES } from "../../contract/routes/resources.ts";
import { signingWarning } from "../../core/resources/signing-secret.ts";
import { isUsedToSign } from "../../engine/resources/resource-users.ts";
import { expectationOf } from "../etags.ts";
import type { Handlers } from "../handler.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { Services } from "../services.ts";
import { viewNameAndDates } from "../views.ts";

export function secretHandlers({ engine, access, store: { read } }: Services): Handlers<typeof SECRET_ROUTES> {
  return {
    listSecrets: async ({ workspaceId, query }) =>
      viewPage(await read.resources.list(workspaceId, "secret", pageRequest(query)), viewNameAndDates),

    setSecret: async ({ workspaceId, params: { name }, headers, body: { value }, audit }) => {
      const secret = await engine.secrets.set(workspaceId, name, value, expectationOf({ headers }), audit());
      const warning = signingWarning(name, value);
      return { ...viewNameAndDates(secret), warning: warning && (await isUsedToSign(read, secret)) ? warning : null };
    },

    rekeySecrets: async () => {
      const { isDone, ...counts } = await access.rekey.advance();
      return { done: isDone, ...counts };
    },

    deleteSecret: async ({ workspaceId, params: { name }, audit }) => {
      await engine.secrets.delete(workspaceId, name, audit());
    },
  };
}
