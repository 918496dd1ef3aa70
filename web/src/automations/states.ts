import type { AutomationView } from "../../../src/contract/automations.ts";

type State = AutomationView["state"];

const WHY_NO_RUNS: Record<State, string | undefined> = {
  active: undefined,
  draft: "Publish it first.",
  paused: "It is paused. Resume it first.",
  retired: "It is retired. Publish it again first.",
};

/** Undefined if an automation in this state takes new runs. */
export function whyNoRuns(state: State): string | undefined {
  return WHY_NO_RUNS[state];
}

/** Whether another automation can be published with a call to it. */
export function isCallable({ state }: { state: State }): boolean {
  return state === "active" || state === "paused";
}

/** Undefined unless it is deployed from a file. */
export function originInWords({ owner, state }: Pick<AutomationView, "owner" | "state">): string | undefined {
  if (owner === null) return undefined;
  return state === "retired"
    ? `This came from git, and was retired when its file left “${owner}”. It starts no new runs. Publishing it here brings it back, apart from git.`
    : `This comes from git, deployed by “${owner}”. Change its file there: the next deploy replaces what you publish here.`;
}
