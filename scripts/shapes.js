// Turns the schemas into the types that the package exports. Types inferred by zod would call most of an automation's
// fields unknown, lose the descriptions, and make a user's compiler read all of core.
import { z } from "zod";

/** @typedef {import("zod").z.core.JSONSchema.JSONSchema} Schema */

/**
 * @param {(path: string) => Promise<any>} load Imports a module by its path below src, with no extension.
 * @returns {Promise<string>} The text of src/sdk/shapes.ts.
 */
export async function writeShapes(load) {
  const automation = (await load("core/automation/schema")).automationJsonSchema();
  const { runView, runSummaryView } = await load("core/run/view");
  const views = {
    Problem: (await load("core/schema/problem-view")).problemView,
    RunStatus: runView.shape.status,
    RunSummary: runSummaryView,
    Run: runView,
    Preview: (await load("core/foresight/preview")).previewView,
    Forecast: (await load("core/foresight/forecast")).forecastView,
    Publication: (await load("contract/automations")).publishView.shape.automations.element,
    Receipt: (await load("contract/events")).receiptView,
    Schedule: (await load("contract/schedules")).scheduleView,
    OptOut: (await load("contract/topics")).optOutView,
    Backfill: (await load("contract/ticks")).backfillView,
    Upcoming: (await load("contract/upcoming")).upcomingView,
    Subject: (await load("contract/subjects")).subjectView,
    Erasure: (await load("contract/subjects")).erasureView,
  };
  const { trigger, settings, steps } = automation.properties;
  const written = {
    Trigger: trigger,
    Settings: settings,
    Step: steps.items,
    Automation: automation,
    ScheduleFields: z.toJSONSchema((await load("contract/schedules")).scheduleRequest, { io: "input" }),
  };

  /** @type {Map<string, string>} */
  const names = new Map();
  /** @type {(name: string, schema: Schema, list: string) => string} */
  const declare = (name, schema, list) => {
    const type = typeOf(schema, { names, list }, "");
    names.set(identityOf(schema), name);
    return type.startsWith("{") ? `export interface ${name} ${type}\n` : `export type ${name} =${spaced(type)};\n`;
  };
  return [
    "// Written by `npm run schema`. Users compile against these types, so a change must only add to them.\n",
    // Read-only lists also take what is written `as const`.
    ...Object.entries(written).map(([name, schema]) => declare(name, schema, "ReadonlyArray")),
    ...Object.entries(views).map(([name, view]) => declare(name, z.toJSONSchema(view), "Array")),
  ].join("\n");
}

/** @param {Schema} schema */
function identityOf({ $schema: _dialect, description: _description, ...shape }) {
  return JSON.stringify(shape);
}

/**
 * @param {Schema} schema
 * @param {{ names: Map<string, string>, list: string }} style
 * @param {string} indent
 * @returns {string}
 */
function typeOf(schema, style, indent) {
  const { anyOf, type, items = {}, properties, required = [] } = schema;
  const name = style.names.get(identityOf(schema));
  if (name) return name;
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (Array.isArray(type)) return type.map((each) => typeOf({ ...schema, type: each }, style, indent)).join(" | ");
  if (anyOf?.every((each) => each.properties)) {
    const inner = `${indent}  `;
    return anyOf.map((each) => `\n${comment(each, inner)}${inner}| ${typeOf(each, style, `${inner}  `)}`).join("");
  }
  if (anyOf) return anyOf.map((each) => typeOf(each, style, indent)).join(" | ");
  if (type === "array") return `${style.list}<${typeOf(/** @type {Schema} */ (items), style, indent)}>`;
  if (type !== "object") return type === "integer" ? "number" : (type ?? "unknown");
  if (!properties) return "Record<string, unknown>";
  const fields = Object.entries(/** @type {Record<string, Schema>} */ (properties)).map(([field, each]) => {
    const inner = `${indent}  `;
    const mark = required.includes(field) ? "" : "?";
    return `${comment(each, inner)}${inner}${field}${mark}:${spaced(typeOf(each, style, inner))};\n`;
  });
  return `{\n${fields.join("")}${indent}}`;
}

/** @param {string} type */
function spaced(type) {
  return type.startsWith("\n") ? type : ` ${type}`;
}

/**
 * @param {Schema} schema
 * @param {string} indent
 */
function comment({ description }, indent) {
  return description ? `${indent}/** ${description.replaceAll("*/", "*\\/")} */\n` : "";
}
