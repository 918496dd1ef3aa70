// A stored password is "SALT:KEY", both in hex. Stored ones depend on every figure here.
import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { Refusal } from "../core/problem.ts";

const SALT_BYTES = 16;
const KEY_BYTES = 64;
// A hash takes just over 32 MiB, which is Node's default limit.
const COST = { N: 16_384, r: 16, p: 1, maxmem: 64 * 1024 * 1024 };

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(SALT_BYTES).toString("hex");
  return `${salt}:${(await deriveKey(password, salt)).toString("hex")}`;
}

/** Takes as long without a hash, so that the time does not tell whether an account exists. */
export async function isPasswordOf(hash: string | undefined, password: string): Promise<boolean> {
  const [salt = "", key = ""] = hash?.split(":") ?? [];
  const [stored, derived] = [Buffer.from(key, "hex"), await deriveKey(password, salt)];
  return stored.length === KEY_BYTES && timingSafeEqual(stored, derived);
}

/** Normalised, since keyboards spell the same accented letter in different ways. */
function deriveKey(password: string, salt: string): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(password.normalize("NFKC"), salt, KEY_BYTES, COST, (error, key) => (error ? reject(error) : resolve(key))),
  );
}

export function assertPasswordsOn({ arePasswordsOff }: { arePasswordsOff?: boolean | undefined }): void {
  if (!arePasswordsOff) return;
  throw new Refusal("forbidden", "passwords_off", "Passwords are turned off on this server. Use single sign-on.");
}
