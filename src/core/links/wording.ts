// How the command line and the web app tell of a step's links.

import { stringifyJson } from "../json-text.ts";
import type { StepView } from "../run/view.ts";
import { shorten } from "../wording.ts";

const LONGEST_DATA = 200;

export function linkInWords({ label, event, data }: NonNullable<StepView["links"]>[number]): string {
  return `“${label}” sends ${event} with ${shorten(stringifyJson(data), LONGEST_DATA)}`;
}

export function answerInWords({ label, is_late }: NonNullable<StepView["answer"]>): string {
  return `Answered${is_late ? " too late" : ""} with “${label}”`;
}
