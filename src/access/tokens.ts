import { hash, randomBytes } from "node:crypto";

export function newToken(): string {
  return randomBytes(32).toString("base64url");
}

/** A token is random and long, so a quick hash protects it as well as a slow one would. */
export function hashToken(token: string): string {
  return hash("sha256", token);
}

export function newId(prefix: string): string {
  return `${prefix}_${randomBytes(10).toString("hex")}`;
}
