import { writeChain } from "../../../../src/core/expression/syntax.ts";
import { findClose } from "../../../../src/core/expression/template-syntax.ts";
import { isObject, type Json, type JsonObject, mapValues } from "../../../../src/core/json.ts";
import { InvalidValue } from "../../../../src/core/problem.ts";
import { END, STEP_ID } from "../../../../src/core/steps/step.ts";
import { type FieldPath, withField } from "./fields.ts";
import { idOf, indexById, stepsOf, writtenPaths } from "./paths.ts";

/** The fields of a step that take an expression without braces. */
const BARE_EXPRESSION = /^(cases\.\d+\.when|where|poll\.until|pages\.(items|while))$/;

// Strings are matched too, so that what stands inside them is passed over.
const STRING = /[rR](?:"[^"]*"|'[^']*')|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/;
const STEP_READ = /(?<![\w.?])steps\s*(?:\.(\??)\s*(\w+)|\[(\??)\s*(?:"([^"]*)"|'([^']*)')\s*\])/;
const STRING_OR_STEP_READ = new RegExp(`${STRING.source}|${STEP_READ.source}`, "g");

/** Why the step cannot have this id, if it cannot. */
export function refusalOfId(definition: JsonObject, index: number, id: string): string | undefined {
  if (id === END) return `"${END}" marks the end of a run. Choose another id.`;
  if (!STEP_ID.test(id)) return "Use up to 64 letters, digits and underscores, as in send_mail.";
  const isTaken = stepsOf(definition).some((step, place) => place !== index && idOf(step) === id);
  return isTaken ? `Another step is called "${id}". Choose another id.` : undefined;
}

/** Paths to the step, and expressions that read it, follow. */
export function renameStep(definition: JsonObject, index: number, id: string): JsonObject {
  const steps = stepsOf(definition);
  const old = idOf(steps[index]);
  // Whatever names a doubled id means the first step that has it.
  const isMeant = old !== undefined && indexById(steps).get(old) === index;
  return withField(isMeant ? followEverywhere(definition, old, id) : definition, ["steps", index, "id"], id);
}

function followEverywhere(definition: JsonObject, old: string, id: string): JsonObject {
  const steps = stepsOf(definition).map((step) => follow(step, old, id));
  const inText = (text: string): string => mapExpressions(text, (source) => followInExpression(source, old, id));
  return withField({ ...definition, steps }, ["result"], definition.result && mapTexts(definition.result, [], inText));
}

function followInExpression(source: string, old: string, id: string): string {
  return source.replace(STRING_OR_STEP_READ, (whole, dotMark, name, bracketMark, doubleQuoted, singleQuoted) => {
    if ((name ?? doubleQuoted ?? singleQuoted) !== old) return whole;
    return writeChain(["steps", id]).replace(/[.[]/, `$&${dotMark ?? bracketMark}`);
  });
}

function follow(step: Json, old: string, id: string): Json {
  if (!isObject(step)) return step;
  const inExpression = (source: string): string => followInExpression(source, old, id);
  const rewritten = mapTexts(step, [], (text, path) =>
    BARE_EXPRESSION.test(path.join(".")) ? inExpression(text) : mapExpressions(text, inExpression),
  );
  return writtenPaths(step)
    .filter(([, name]) => name === old)
    .reduce((changed, [field]) => withField(changed, field, id), rewritten as JsonObject);
}

function mapTexts(value: Json, path: FieldPath, change: (text: string, path: FieldPath) => string): Json {
  if (typeof value === "string") return change(value, path);
  if (Array.isArray(value)) return value.map((item, index) => mapTexts(item, [...path, index], change));
  return isObject(value) ? mapValues(value, (child, name) => mapTexts(child, [...path, name], change)) : value;
}

function mapExpressions(text: string, change: (source: string) => string): string {
  let changed = "";
  let position = 0;
  for (let open = text.indexOf("{{"); open >= 0; open = text.indexOf("{{", position)) {
    const close = closeOf(text, open + 2);
    changed += text.slice(position, open) + change(text.slice(open, close));
    position = close;
  }
  return changed + text.slice(position);
}

/** An expression that is still being written runs to the end of the text. */
function closeOf(text: string, start: number): number {
  try {
    return findClose(text, start);
  } catch (error) {
    if (error instanceof InvalidValue) return text.length;
    throw error;
  }
}
