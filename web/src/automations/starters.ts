import { isObject, type JsonObject } from "../../../src/core/json.ts";
import { readDocument } from "../../../src/document/read.ts";
import { triggerSummary } from "../forms/summaries.ts";
import { viewerZone } from "../time/viewer-zone.ts";

/** What a new automation can begin as. */
export interface Starter {
  id: string;
  label: string;
  description: string;
  /** The title that it suggests. */
  title: string;
  definition: JsonObject;
}

const EXAMPLE_TEXTS = import.meta.glob<string>("../../../examples/*.yaml", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const BLANK: Starter = {
  id: "blank",
  label: "Blank",
  description: "A daily schedule to change, and no steps yet",
  title: "",
  definition: { trigger: { type: "schedule", repeat: "day", at: "09:00", timezone: viewerZone.name }, steps: [] },
};

export const STARTERS: Starter[] = [
  BLANK,
  ...Object.entries(EXAMPLE_TEXTS).flatMap(([id, text]) => {
    const { value } = readDocument(text);
    if (!isObject(value)) return [];
    const { name, title = name, ...definition } = value;
    const description = String(value.description ?? triggerSummary(value.trigger));
    return [{ id, label: String(title), title: String(title), description, definition }];
  }),
];
