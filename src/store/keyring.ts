import { createHmac, hkdfSync } from "node:crypto";
import { type Instant, SECOND } from "../core/time/units.ts";
import { type SealOwner, SecretCipher } from "./secret-cipher.ts";
import type { StateReads } from "./state.ts";
import { StoreUnavailable } from "./store.ts";

/** A node counts as running for so long after it has last said so. */
export const NODE_LIVE_MS = 15 * SECOND;

/** How far a change of the secret key has come. */
export type RekeyProgress = {
  /** The fingerprint of the old key, which some values still need. */
  from: string;
  /** Where to go on. Null at the beginning. */
  position: { column: string; after: string | number | null } | null;
  reencrypted: number;
  unreadable: number;
};

/** The state `secret_key`. It names keys by their fingerprints. */
export type KeyState = {
  /** Of the key that every node writes with. */
  fingerprint: string;
  /** When a node last said that it runs. */
  at: Instant;
  /** Those that share the database, each with its BELFRY_SECRET_KEY. */
  nodes?: { id: string; name: string; fingerprint: string; at: Instant }[];
  /** Null once a change of the key has finished. */
  rekey?: RekeyProgress | null;
};

/** A time from far ahead was written while the clock was wrong. */
export function isLive({ at }: { at: Instant }, now: Instant): boolean {
  return Math.abs(now - at) < NODE_LIVE_MS;
}

/** One secret key, and all that is derived from it. */
export class SecretKey extends SecretCipher {
  readonly fingerprint: string;
  readonly #signingKey: string;

  constructor(text: string) {
    super(text);
    const derive = (purpose: string, bytes: number): string =>
      Buffer.from(hkdfSync("sha256", text, "", purpose, bytes)).toString("hex");
    this.fingerprint = derive("belfry key agreement", 16);
    this.#signingKey = derive("belfry sessions", 32);
  }

  /** A signature ends with its key. What must outlast a change of the key is signed with a sealed random one. */
  sign(text: string): Buffer {
    return createHmac("sha256", this.#signingKey).update(text).digest();
  }
}

/** A node's secret key and, while that is being changed, the old one. Either opens, and the database says which seals. */
export class Keyring {
  readonly newest: SecretKey;
  readonly old: SecretKey | undefined;
  readonly all: SecretKey[];
  /** Whether no rekey can have begun without this node. One that was frozen or cut off cannot be sure. */
  isCounted: () => boolean = () => true;

  constructor(key: string, oldKey?: string) {
    this.newest = new SecretKey(key);
    this.old = oldKey === undefined ? undefined : new SecretKey(oldKey);
    this.all = this.old ? [this.newest, this.old] : [this.newest];
  }

  find(fingerprint: string): SecretKey | undefined {
    return this.all.find((key) => key.fingerprint === fingerprint);
  }

  /** The key that every running node has. */
  async inUse({ state }: { state: StateReads }): Promise<SecretKey> {
    if (this.old === undefined && this.isCounted()) return this.newest;
    const stored = await state.get<KeyState>("secret_key");
    const key = stored ? this.find(stored.fingerprint) : (this.old ?? this.newest);
    if (key) return key;
    throw new StoreUnavailable("The secret key has been changed, and this node lacks the new one.");
  }

  /** Belongs in the transaction that stores the value, so that a rekey either finds it there or has come before. */
  async seal(transaction: { state: StateReads }, owner: SealOwner, text: string): Promise<string> {
    return (await this.inUse(transaction)).seal(owner, text);
  }

  /** Gives nothing if the value was sealed with another key or for another owner, or has been altered. */
  open(owner: SealOwner, sealed: string): string | undefined {
    const text = this.newest.open(owner, sealed) ?? this.old?.open(owner, sealed);
    if (text !== undefined || this.isCounted()) return text;
    throw new StoreUnavailable("This node was out of touch, and the secret key may have been changed meanwhile.");
  }
}
