import { existsSync } from "node:fs";
import { SERVER } from "../access/caller.ts";
import type { Clock } from "../engine/clock.ts";
import { Keyring, type KeyState, type SecretKey } from "../store/keyring.ts";
import type { StoredResource } from "../store/resources.ts";
import type { Store } from "../store/store.ts";
import { readOrCreateSecretKey } from "./data-directory.ts";
import { dataFiles } from "./data-files.ts";
import type { ServerSettings } from "./settings.ts";
import { StartFailure } from "./start-failure.ts";

const IF_LOST = "If it is lost, start once with --forget-secrets and enter them again.";

/** The keys given, or the data directory's. If they do not open what is stored, they are refused before anything is written. */
export async function settleKeyring(
  { secretKey, oldSecretKey, dataDir, forgetSecrets }: ServerSettings,
  store: Store,
): Promise<Keyring> {
  const stored = await store.read.resources.sealed();
  const path = dataFiles(dataDir).secretKey;
  if (secretKey === undefined && stored.length > 0 && !existsSync(path) && !forgetSecrets) {
    throw new StartFailure(
      `The database has encrypted secrets, but BELFRY_SECRET_KEY is not set and ${path} is missing. Give their key. ${IF_LOST}`,
    );
  }
  const key = secretKey ?? readOrCreateSecretKey(dataDir);
  const origin = secretKey === undefined ? `The key in ${path}` : "BELFRY_SECRET_KEY";
  if (key === oldSecretKey)
    throw new StartFailure(`${origin} is the same as BELFRY_OLD_SECRET_KEY. Put the new key in BELFRY_SECRET_KEY.`);
  const keyring = new Keyring(key, oldSecretKey);
  if (forgetSecrets) return keyring;
  const state = await store.read.state.get<KeyState>("secret_key");
  assertCanFinishRekey(state, keyring);
  if (stored.length === 0 || keyring.all.some((each) => opensAny(each, stored))) return keyring;
  if (state?.rekey === null) {
    const cause =
      secretKey === undefined
        ? `but BELFRY_SECRET_KEY is not set, and ${path} does not hold the new key`
        : "and BELFRY_SECRET_KEY is not the new key";
    throw new StartFailure(
      `The secret key was changed with "belfry secrets rekey", ${cause}. Set BELFRY_SECRET_KEY to the new key. ${IF_LOST}`,
    );
  }
  throw new StartFailure(
    keyring.old
      ? `${origin} is not the key that the stored secrets were encrypted with, nor is BELFRY_OLD_SECRET_KEY. Set BELFRY_OLD_SECRET_KEY to that key. ${IF_LOST}`
      : `${origin} is not the key that the stored secrets were encrypted with. Set BELFRY_SECRET_KEY to that key or, to change the key, BELFRY_OLD_SECRET_KEY. ${IF_LOST}`,
  );
}

export function assertCanFinishRekey(stored: KeyState | undefined, keyring: Keyring): void {
  if (!stored?.rekey || (keyring.find(stored.fingerprint) && keyring.find(stored.rekey.from))) return;
  throw new StartFailure(
    'A change of the secret key is unfinished, so the secrets need both keys. Start with the new key in BELFRY_SECRET_KEY and the old one in BELFRY_OLD_SECRET_KEY, and run "belfry secrets rekey" again.',
  );
}

export async function stageOfRekey(store: Store, { old, newest }: Keyring): Promise<"due" | "done" | undefined> {
  if (old === undefined) return undefined;
  const stored = await store.read.state.get<KeyState>("secret_key");
  return stored?.fingerprint === newest.fingerprint && !stored.rekey ? "done" : "due";
}

export function opensAny(key: SecretKey, stored: StoredResource[]): boolean {
  return stored.some((each) => key.open(each, each.sealed as string) !== undefined);
}

export async function forgetUnreadableSecrets(store: Store, clock: Clock, keyring: Keyring): Promise<void> {
  await store.write(async ({ resources, access: { audit } }) => {
    const entry = { at: clock.now(), actor: SERVER.actor, details: { reason: "forget_secrets" } };
    for (const resource of await resources.sealed()) {
      if (keyring.all.some((key) => opensAny(key, [resource]))) continue;
      const { workspaceId, kind, name } = resource;
      await resources.remove(workspaceId, kind, name);
      await audit.add(workspaceId, { ...entry, action: `${kind}.deleted`, target: name });
    }
  });
}
