// Writes the JSON Schema that editors use for automation files. Run it as `npm run schema`, which builds first.
import { writeFileSync } from "node:fs";

// A computed path, so that type checking needs no build.
const { automationJsonSchema } = await import(new URL("../dist/core/automation/schema.js", import.meta.url).href);

const target = new URL("../automation.schema.json", import.meta.url);
writeFileSync(target, `${JSON.stringify(automationJsonSchema(), null, 2)}\n`);
