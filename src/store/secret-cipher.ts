import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";

const CIPHER = "aes-256-gcm";
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** What a sealed value belongs to. Copied to another workspace or name, it does not open. */
export interface SealOwner {
  workspaceId: number;
  kind: string;
  name: string;
}

/** Encrypts what is stored but must not be readable from the database alone. */
export class SecretCipher {
  readonly #key: Buffer;

  constructor(secretKey: string) {
    this.#key = Buffer.from(hkdfSync("sha256", secretKey, "", "belfry sealed values", KEY_BYTES));
  }

  seal(owner: SealOwner, text: string): string {
    return this.#seal(owner, text, randomBytes(NONCE_BYTES));
  }

  /** For the text of a value that another key has sealed. The nonce is new to this key, and keeps the value's `sealId`. */
  reseal(owner: SealOwner, text: string, sealed: string): string {
    return this.#seal(owner, text, Buffer.from(sealId(sealed), "base64"));
  }

  #seal(owner: SealOwner, text: string, nonce: Buffer): string {
    const cipher = createCipheriv(CIPHER, this.#key, nonce).setAAD(labelOf(owner));
    return Buffer.concat([nonce, cipher.update(text, "utf8"), cipher.final(), cipher.getAuthTag()]).toString("base64");
  }

  /** Gives nothing if the value was sealed with another key or for another owner, or has been altered. */
  open(owner: SealOwner, sealed: string): string | undefined {
    const bytes = Buffer.from(sealed, "base64");
    try {
      const decipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES })
        .setAAD(labelOf(owner))
        .setAuthTag(bytes.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
    } catch {
      return undefined;
    }
  }
}

/** Tells whether a value was replaced. It is random, and a change of the secret key leaves it as it is. */
export function sealId(sealed: string): string;
export function sealId(sealed: string | null | undefined): string | null;
export function sealId(sealed: string | null | undefined): string | null {
  return sealed?.slice(0, (NONCE_BYTES * 4) / 3) ?? null;
}

function labelOf({ workspaceId, kind, name }: SealOwner): Buffer {
  return Buffer.from(JSON.stringify([workspaceId, kind, name]));
}
