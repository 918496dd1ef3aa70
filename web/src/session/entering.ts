import type { SessionView } from "../../../src/contract/access.ts";
import { workspaceAddress } from "./workspace-choice.ts";

/** Anyone can write a link to the sign-in page, so it leads on only to a page of this app. */
export function ownPage(path: string | null | undefined): string | undefined {
  return path && /^\/[a-z]/.test(path) ? path : undefined;
}

export function enter({ workspace }: SessionView, next?: string | null): Promise<never> {
  return leaveFor(ownPage(next) ?? (workspace ? workspaceAddress(workspace.id) : "/"));
}

/** Takes this page's place in the history. It never resolves, so a form stays busy until the page is gone. */
export function leaveFor(address: string): Promise<never> {
  window.location.replace(address);
  return new Promise(() => {});
}
