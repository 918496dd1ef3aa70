// Real server processes on one PostgreSQL database.
import { onTestFinished } from "vitest";
import { serve } from "./cli.ts";
import { scratchFolder } from "./folder.ts";
import { API_KEY, SECRET_KEY } from "./rig.ts";

export const KEYS = { BELFRY_API_KEY: API_KEY, BELFRY_SECRET_KEY: SECRET_KEY };

export async function startNode(args: string[], env = {}) {
  const server = await serve(args, { cwd: scratchFolder(), env: { ...KEYS, ...env } });
  onTestFinished(() => server.stop("SIGKILL"));
  async function request(method, path, body?) {
    const headers = { authorization: `Bearer ${API_KEY}` };
    const response = await fetch(server.url + path, { method, headers, body: body && JSON.stringify(body) });
    return { status: response.status, body: await response.json() };
  }
  async function succeed(method, path, body?) {
    const answer = await request(method, path, body);
    if (answer.status >= 300) throw new Error(JSON.stringify(answer.body));
    return answer.body;
  }
  return {
    ...server,
    request,
    succeed,
    get: (path) => succeed("GET", path),
    publish: (automation) => succeed("POST", "/v1/publish", { automations: [automation] }),
    start: (body = {}) => succeed("POST", "/v1/automations/job/runs", body),
    totals: async () => (await succeed("GET", "/v1/automations/job/metrics")).totals,
  };
}
