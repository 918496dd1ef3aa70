// The tokens of links and unsubscribe addresses. They come from a random key of the workspace, which is stored
// sealed, so that they stay the same when the server's secret key is changed.

import { createHmac, hash, randomBytes } from "node:crypto";
import type { Json } from "../../core/json.ts";
import { canonicalJson } from "../../core/json.ts";
import type { Link } from "../../core/links/addresses.ts";
import { TOKEN_CHARACTERS } from "../../core/links/addresses.ts";
import { Unreadable } from "../../core/problem.ts";
import type { Instant } from "../../core/time/units.ts";
import type { Keyring } from "../../store/keyring.ts";
import type { LinkQuestion } from "../../store/links.ts";
import type { StoredResource } from "../../store/resources.ts";
import type { Reads, Transaction } from "../../store/store.ts";
import type { Environment } from "../environment.ts";

const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const BASE = BigInt(DIGITS.length);
const KEY_BYTES = 32;

const idOf = (workspaceId: number) => ({ workspaceId, kind: "link_key", name: "links" }) as const;

export class LinkKey {
  readonly #key: string;

  private constructor(key: string) {
    this.#key = key;
  }

  static find({ resources }: Pick<Reads, "resources">, workspaceId: number): Promise<StoredResource | undefined> {
    const { kind, name } = idOf(workspaceId);
    return resources.find(workspaceId, kind, name);
  }

  static open(stored: StoredResource, keyring: Keyring): LinkKey {
    const key = keyring.open(stored, stored.sealed as string);
    if (key === undefined) throw new Unreadable("This node's secret key does not open the key for links.");
    return new LinkKey(key);
  }

  /** Undefined until the workspace has needed one. */
  static async read({ store, keyring }: Environment, workspaceId: number): Promise<LinkKey | undefined> {
    const stored = await LinkKey.find(store.read, workspaceId);
    return stored && LinkKey.open(stored, keyring);
  }

  static random(): LinkKey {
    return new LinkKey(randomBytes(KEY_BYTES).toString("base64"));
  }

  async save(transaction: Transaction, keyring: Keyring, workspaceId: number, now: Instant): Promise<void> {
    const id = idOf(workspaceId);
    const sealed = await keyring.seal(transaction, id, this.#key);
    await transaction.resources.save({ ...id, plain: null, sealed, createdAt: now, updatedAt: now });
  }

  linkToken({ runId, step }: LinkQuestion, { type, data, label }: Link): string {
    return this.#token(["link", runId, step, type, data, label]);
  }

  unsubscribeToken(topic: string, address: string): string {
    return this.#token(["unsubscribe", topic, address]);
  }

  /** About 130 bits, in letters and digits alone: programs that find links in text cut off other signs at the end. */
  #token(content: Json): string {
    let rest = BigInt(`0x${createHmac("sha256", this.#key).update(canonicalJson(content)).digest("hex")}`);
    let token = "";
    for (; token.length < TOKEN_CHARACTERS; rest /= BASE) token += DIGITS[Number(rest % BASE)];
    return token;
  }
}

/** What the store has in place of a token. */
export function tokenHashOf(token: string): string {
  return hash("sha256", token).slice(0, 32);
}
