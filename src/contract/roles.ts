import { listWords } from "../core/wording.ts";

/** A person who could not read would see nothing, so only a key can be a sender. */
export const MEMBER_ROLES = ["viewer", "operator", "editor", "admin"] as const;
export type MemberRole = (typeof MEMBER_ROLES)[number];

export const ROLES = [...MEMBER_ROLES, "sender"] as const;
export type Role = (typeof ROLES)[number];

export type Permission = "read" | "start" | "operate" | "edit" | "administer";

const PERMISSIONS: Record<Permission, { roles: readonly Role[]; deeds: string }> = {
  read: { roles: ["viewer", "operator", "editor", "admin"], deeds: "read or preview" },
  start: { roles: ["operator", "editor", "admin", "sender"], deeds: "start runs, send events or set schedules" },
  operate: { roles: ["operator", "editor", "admin"], deeds: "pause, resume, cancel, retry or wake" },
  edit: { roles: ["editor", "admin"], deeds: "save, publish or delete" },
  administer: { roles: ["admin"], deeds: "manage the workspace" },
};

export const ROLE_DESCRIPTIONS: Record<Role, string> = {
  viewer: "Reads and previews.",
  operator: "Also starts, cancels, retries and wakes runs, sends events, pauses and resumes.",
  editor: "Also saves, publishes and deletes, and edits calendars.",
  admin: "Also manages members, keys, secrets, variables, connections and webhook sources, and erases data.",
  sender: "Only sends events, starts runs, and sets and deletes the schedules of keys.",
};

/** Says why the role may not and who may. Undefined if it may. */
export function whyNot(role: Role, permission: Permission): string | undefined {
  const { roles, deeds } = PERMISSIONS[permission];
  if (roles.includes(role)) return undefined;
  const others = MEMBER_ROLES.filter((other) => roles.includes(other));
  return `The ${role} role may not ${deeds}. That takes the ${listWords(others, "or")} role.`;
}
