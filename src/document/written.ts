import { isSameDefinition, type Written } from "../core/automation/written.ts";
import type { JsonObject } from "../core/json.ts";
import { hasComments } from "./comments.ts";
import { escapeControls } from "./controls.ts";
import { readDocument } from "./read.ts";
import { toYaml } from "./write.ts";

/** The text is kept as it is if it says the same as the definition. If not, its comments move to a new one. */
export function withCommentsOf(text: string | null | undefined, definition: JsonObject): Written {
  if (!text || !hasComments(text)) return { definition, yaml: null };
  const tidied = tidy(text);
  if (isSameDefinition(readDocument(tidied).value ?? null, definition)) return { definition, yaml: tidied };
  const yaml = tidy(toYaml(definition, text.replace(/\r\n?/g, "\n")));
  return { definition, yaml: hasComments(yaml) ? yaml : null };
}

/** As a terminal prints it, so that an export is the stored text. */
function tidy(text: string): string {
  const lines = text
    .toWellFormed()
    .replace(/^\ufeff/, "")
    .split(/\r\n?|\n/);
  return `${lines
    .map((line) => escapeControls(line.trimEnd().replaceAll("\t", " ")))
    .join("\n")
    .trimEnd()}\n`;
}
