// Writes the JSON Schema that editors use for automation files, the types that the package exports, and the
// endpoints of the client.
// Run it as `npm run schema`, which builds first.
import { writeFileSync } from "node:fs";
import { writeEndpoints } from "./endpoints.js";
import { writeShapes } from "./shapes.js";

/**
 * By a computed path, so that type checking needs no build.
 * @param {string} path
 */
const load = (path) => import(new URL(`../dist/${path}.js`, import.meta.url).href);

const { automationJsonSchema } = await load("core/automation/schema");
const schema = `${JSON.stringify(automationJsonSchema(), null, 2)}\n`;
writeFileSync(new URL("../automation.schema.json", import.meta.url), schema);
writeFileSync(new URL("../src/sdk/shapes.ts", import.meta.url), await writeShapes(load));
writeFileSync(new URL("../src/client/endpoints.ts", import.meta.url), await writeEndpoints(load));
