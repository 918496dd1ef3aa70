// Reads what an identity provider says of a person.
import { groupName, newcomer } from "../contract/access.ts";
import { isObject, type Json, type JsonObject } from "../core/json.ts";

export type Identity = {
  subject: string;
  /** Null if there is none that an account could have. */
  email: string | null;
  /** Only if the provider says so. Some never say whether they have checked it. */
  isEmailUnverified: boolean;
  name: string | null;
  groups: string[];
};

/** Some providers keep the ID token small, and give the rest at their UserInfo endpoint. */
export function lacksClaims(claims: JsonObject, groupsClaim: string): boolean {
  return claims.email === undefined || claimAt(claims, groupsClaim) === undefined;
}

export function identityOf(claims: JsonObject, groupsClaim: string): Identity {
  return {
    subject: claims.sub as string,
    email: newcomer.email.safeParse(claims.email).data ?? null,
    isEmailUnverified: String(claims.email_verified) === "false",
    name: newcomer.name.safeParse(claims.name).data ?? null,
    groups: [claimAt(claims, groupsClaim)].flat().flatMap((group) => groupName.safeParse(group).data ?? []),
  };
}

/** By its name, which may be a URL, or else by a path such as "realm_access.roles". */
function claimAt(claims: JsonObject, name: string): Json | undefined {
  const inside = (value: Json | undefined, part: string): Json | undefined =>
    value !== undefined && isObject(value) ? value[part] : undefined;
  return claims[name] ?? name.split(".").reduce(inside, claims);
}
