import type { Step } from "../../core/automation/automation.ts";
import { canonicalJson } from "../../core/json.ts";
import type { Addresses, Tokens } from "../../core/links/addresses.ts";
import { InvalidValue } from "../../core/problem.ts";
import type { StepRecord } from "../../core/run/run.ts";
import type { ActionSettings } from "../../core/steps/action.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Mask } from "../attempts/mask.ts";
import type { Environment } from "../environment.ts";
import { LinkKey } from "./link-key.ts";
/** The tokens that an attempt sends. Each is masked in its answer. */
export async function tokensFor(environment: Environment, run: StoredRun, step: Step, mask: Mask): Promise<Tokens> {
  const { addresses, input } = run.progress.step as StepRecord;
  const { links } = addresses as Addresses;
  const { topic } = step.action as ActionSettings;
  const key = await LinkKey.read(environment, run.workspaceId);
  const masked = (name: string, tokenOf: (key: LinkKey) => string): string => {
    if (key === undefined) throw new Error("The workspace has no key for links.");
    const token = tokenOf(key);
    mask.add(name, token);
    return token;
  };
  return {
    unsubscribe: topic && masked("unsubscribe", (key) => key.unsubscribeToken(topic.name, topic.addressOf(input))),
    link(link, number): string {
      if (canonicalJson(link) !== canonicalJson(links[number] ?? null))
        throw new InvalidValue("link_changed", "The link is not the one that the step was entered with.");
      return masked("link", (key) => key.linkToken({ runId: run.id, step: step.id }, link));
    },
  };
}
