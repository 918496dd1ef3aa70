import type { SECRET_ROUTES } from "../../contract/routes/resources.ts";
import { signingWarning } from "../../core/resources/signing-secret.ts";
import { isUsedToSign } from "../../engine/resources/resource-users.ts";
import type { StoredResource } from "../../store/resources.ts";
import type { Reads } from "../../store/store.ts";
import { expectationOf } from "../etags.ts";
import type { Handlers } from "../handler.ts";
import { secretWarning } from "../hooks/secret-warning.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { Services } from "../services.ts";
import { viewNameAndDates } from "../views.ts";

export function secretHandlers({ engine, access, store: { read } }: Services): Handlers<typeof SECRET_ROUTES> {
  return {
    listSecrets: async ({ workspaceId, query }) =>
      viewPage(await read.resources.list(workspaceId, "secret", pageRequest(query)), viewNameAndDates),

    setSecret: async ({ workspaceId, params: { name }, headers, body: { value }, audit }) => {
      const secret = await engine.secrets.set(workspaceId, name, value, expectationOf({ headers }), audit());
      return { ...viewNameAndDates(secret), warning: await warningFor(read, secret, value) };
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

/** Why the value will not do for a source or a live version that uses the secret. */
async function warningFor(reads: Reads, secret: StoredResource, value: string): Promise<string | null> {
  const { workspaceId, name } = secret;
  for (const sourceName of await reads.sources.signedWith(workspaceId, name)) {
    const source = await reads.sources.find(workspaceId, sourceName);
    const warning = source && secretWarning(source.definition, name, value);
    if (warning) return warning;
  }
  const warning = signingWarning(name, value);
  return warning && (await isUsedToSign(reads, secret)) ? warning : null;
}
