import { StoreRefused } from "../store.ts";
import { certificateAdvice } from "./certificates.ts";
import { reasonOf } from "./connections.ts";

/** Names the database without the URL's password and options. */
export function describeDatabase(url: string): string {
  const parsed = /^postgres(ql)?:\/\//i.test(url) && URL.canParse(url) ? new URL(url) : undefined;
  // A password with an unencoded "/", "?" or "#" would be read, and shown, as another part.
  if (parsed && !`${parsed.pathname}${parsed.search}${parsed.hash}`.includes("@")) {
    return `PostgreSQL at ${parsed.host || parsed.searchParams.get("host") || "localhost"}${parsed.pathname}`;
  }
  throw new StoreRefused(
    "The database's URL cannot be read. Write it as postgres://USER:PASSWORD@HOST:5432/DATABASE, with signs in the password percent-encoded.",
  );
}

export function cannotUse(database: string, error: unknown): StoreRefused {
  if (error instanceof StoreRefused) return error;
  const advice = certificateAdvice(error) ?? "Check the database's URL, and that its server is up.";
  return new StoreRefused(`Cannot use ${database}: ${reasonOf(error)}. ${advice}`);
}
