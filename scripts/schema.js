// Writes the JSON Schema that editors use for automation files, and the types that the package exports.
// Run it as `npm run schema`, which builds first.
import { writeFileSync } from "node:fs";
import { writeShapes } from "./shapes.js";

/**
 * By a computed path, so that type checking needs no build.
 * @param {string} path
 */
const load = (path) => import(new URL(`../dist/${path}.js`, import.meta.url).href);

const { automationJsonSchema } = await load("core/automation/schema");
const schema = `${JSON.stringify(automationJsonSchema(), null, 2)}\n`;
writeFileSync(new URL("../automation.schema.json", import.meta.url), schema);
writeFileSync(new URL("../src/library/shapes.ts", import.meta.url), await writeShapes(load));
