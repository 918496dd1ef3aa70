// Writes what the client needs of the table of routes at run time.

/**
 * @param {(path: string) => Promise<any>} load Imports a module by its path below src, with no extension.
 * @returns {Promise<string>} The text of src/client/endpoints.ts.
 */
export async function writeEndpoints(load) {
  const { ROUTES } = await load("contract/routes/routes");
  const lines = Object.entries(ROUTES).map(([name, route]) => {
    const { method, path, consumes, body, query, headers, response } = route;
    const takes = [body && (consumes ? "bytes" : "body"), query && "query", headers && "headers"].filter(Boolean);
    const [gives] = Object.keys(response[200]?.content ?? {});
    const rest = `takes: [${takes.map((part) => `"${part}"`).join(", ")}]${gives ? `, gives: "${gives}"` : ""}`;
    return `  ${name}: { method: "${method}", path: "${path}", ${rest} },\n`;
  });
  return `// Written by \`npm run schema\`, from the table in src/contract/routes.
import type { Routes } from "../contract/routes/routes.ts";
import type { Endpoint } from "./client.ts";

export const ENDPOINTS: { [Name in keyof Routes]: Endpoint & Pick<Routes[Name], "method" | "path"> } = {
${lines.join("")}};
`;
}
