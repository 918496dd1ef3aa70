import type { App, Services } from "../../services.ts";
import { auditRoutes } from "./audit.ts";
import { invitationRoutes } from "./invitations.ts";
import { keyRoutes } from "./keys.ts";
import { linkRoutes } from "./links.ts";
import { memberRoutes } from "./members.ts";
import { sessionRoutes } from "./session.ts";
import { workspaceRoutes } from "./workspaces.ts";

const ROUTES = [sessionRoutes, linkRoutes, workspaceRoutes, auditRoutes, memberRoutes, invitationRoutes, keyRoutes];

export function accessRoutes(app: App, services: Services): void {
  for (const addRoutes of ROUTES) addRoutes(app, services);
}
