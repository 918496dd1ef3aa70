// Checks and previews a few steps, with no server.
import { checkAutomation } from "../../src/core/automation/check.ts";
import { answerPreview } from "../../src/core/foresight/preview.ts";

const START = Date.parse("2027-03-01T00:00Z");

export const NOTE = { id: "note", type: "log", message: "here" };
export const hour = (count: number) => new Date(START + count * 3_600_000).toISOString();

const automation = (fields) => ({ name: "a", trigger: { type: "manual" }, steps: [NOTE], ...fields });

export const previewOf = (fields, options = {}) => answerPreview({ automation: automation(fields), ...options }, START);

/** Each as "code path: message". */
export const problemsOf = (fields) =>
  checkAutomation(automation(fields), START).problems.map(({ code, path, message }) => `${code} ${path}: ${message}`);
