// What was erased leaves a digest, so that a sender's retry starts nothing. It is not made with the secret key, which can change.
import { hash } from "node:crypto";
import type { SubjectId } from "../erasure.ts";
import type { EventId } from "../events.ts";
import type { StartKey } from "../runs.ts";
import type { Fragment } from "./statement.ts";
import { sql } from "./statement.ts";

export function digestOfEvent({ workspaceId, id }: EventId): string {
  return hash("sha256", `event ${workspaceId} ${id}`, "base64url");
}

export function digestOfStart({ automationId, key }: StartKey): string {
  return hash("sha256", `start ${automationId} ${key}`, "base64url");
}

export function digestOfSubject({ workspaceId, subject }: SubjectId): string {
  return hash("sha256", `subject ${workspaceId} ${subject}`, "base64url");
}

/** Follows a SELECT, as part of the same statement. Both then see the store at one moment. */
export function orIfErased(value: Fragment, digest: string): Fragment {
  return sql`UNION ALL SELECT ${value} FROM erased_ids WHERE digest = ${digest}`;
}
