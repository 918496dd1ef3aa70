import { LRUCache } from "lru-cache";
import { parseJson, stringifyJson } from "../../core/json-text.ts";
import type { Source } from "../../core/sources/source.ts";
import { loadSource } from "../../core/sources/source.ts";
import type { StoredSource } from "../../store/sources.ts";
import type { Services } from "../services.ts";

/** A source, compiled and with the values of its secrets. */
export interface Receiver {
  stored: StoredSource;
  source: Source;
  secret: string | undefined;
  verifyToken: string | undefined;
  /** The server's address as it is now, which a correction may have changed since a post came. */
  publicUrl: string | undefined;
}

const SOURCES_CACHED = 1000;
const compiled = new LRUCache<string, Source>({
  max: SOURCES_CACHED,
  memoMethod: (text) => loadSource(parseJson(text)),
});

export async function receiverOf(
  { engine, publicUrl }: Services,
  stored: StoredSource,
  source: Source = compiled.memo(stringifyJson(stored.definition)),
): Promise<Receiver> {
  const reveal = async (name: string | undefined): Promise<string | undefined> =>
    name === undefined ? undefined : engine.secrets.reveal(stored.workspaceId, name);
  const secret = await reveal(source.secret ?? source.signature?.secret);
  return { stored, source, secret, verifyToken: await reveal(source.verify_token), publicUrl };
}

/** What would let somebody else post to it. */
export function secretsOf({ stored, secret, verifyToken }: Receiver): string[] {
  return [stored.token, secret, verifyToken].filter((each) => each !== undefined);
}
