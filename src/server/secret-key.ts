import { existsSync } from "node:fs";
import { SERVER } from "../access/caller.ts";
import type { Clock } from "../engine/clock.ts";
import type { StoredResource } from "../store/resources.ts";
import { SecretCipher } from "../store/secret-cipher.ts";
import type { Store } from "../store/store.ts";
import { readOrCreateSecretKey } from "./data-directory.ts";
import { dataFiles } from "./data-files.ts";
import type { ServerSettings } from "./settings.ts";
import { StartFailure } from "./start-failure.ts";

const IF_LOST = "If it is lost, start once with --forget-secrets and enter them again.";

/** The key given, or the data directory's. One that does not open what is stored is refused before anything is written. */
export async function settleSecretKey(
  { secretKey, dataDir, forgetSecrets }: ServerSettings,
  store: Store,
): Promise<string> {
  const stored = await store.read.resources.sealed();
  const path = dataFiles(dataDir).secretKey;
  if (secretKey === undefined && stored.length > 0 && !existsSync(path) && !forgetSecrets) {
    throw new StartFailure(
      `The database has encrypted secrets, but BELFRY_SECRET_KEY is not set and ${path} is missing. Give their key. ${IF_LOST}`,
    );
  }
  const key = secretKey ?? readOrCreateSecretKey(dataDir);
  if (!forgetSecrets && stored.length > 0 && unreadableOf(stored, key).length === stored.length) {
    const origin = secretKey === undefined ? `The key in ${path}` : "BELFRY_SECRET_KEY";
    throw new StartFailure(
      `${origin} is not the key that the stored secrets were encrypted with. Set BELFRY_SECRET_KEY to that key. ${IF_LOST}`,
    );
  }
  return key;
}

export async function forgetUnreadableSecrets(store: Store, clock: Clock, key: string): Promise<void> {
  await store.write(async ({ resources, access: { audit } }) => {
    const entry = { at: clock.now(), actor: SERVER.actor, details: { reason: "forget_secrets" } };
    for (const { workspaceId, kind, name } of unreadableOf(await resources.sealed(), key)) {
      await resources.remove(workspaceId, kind, name);
      await audit.add(workspaceId, { ...entry, action: `${kind}.deleted`, target: name });
    }
  });
}

function unreadableOf(stored: StoredResource[], key: string): StoredResource[] {
  const cipher = new SecretCipher(key);
  return stored.filter((each) => cipher.open(each, each.sealed as string) === undefined);
}
