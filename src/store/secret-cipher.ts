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
    const nonce = randomBytes(NONCE_BYTES);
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

function labelOf({ workspaceId, kind, name }: SealOwner): Buffer {
  return Buffer.from(JSON.stringify([workspaceId, kind, name]));
}
