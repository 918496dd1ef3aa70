import { tickView, versionView } from "../../contract/automations.ts";
import { pageQuery, pageView } from "../../contract/page.ts";
import { Refusal } from "../../core/problem.ts";
import { integer } from "../../core/schema/fields.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { App, Services } from "../services.ts";
import { viewTick, viewVersion } from "../views.ts";
import { automationOf, named } from "./named.ts";

const tags = ["automations"];

export function historyRoutes(app: App, { store: { read } }: Services): void {
  app.get(
    "/v1/automations/:name/versions",
    {
      config: { permission: "read" },
      schema: {
        operationId: "listVersions",
        summary: "List published versions",
        tags,
        params: named,
        querystring: pageQuery,
        response: { 200: pageView(versionView) },
      },
    },
    async (request) => {
      const { id } = await automationOf(read, request);
      return viewPage(await read.automations.versions(id, pageRequest(request.query)), viewVersion);
    },
  );

  app.get(
    "/v1/automations/:name/versions/:version",
    {
      config: { permission: "read" },
      schema: {
        operationId: "getVersion",
        summary: "Read a version",
        tags,
        params: named.extend({ version: integer(1, 2 ** 31) }),
        response: { 200: versionView },
      },
    },
    async (request) => {
      const { id, name } = await automationOf(read, request);
      const version = await read.automations.version(id, request.params.version);
      if (version) return viewVersion(version);
      throw new Refusal("not_found", "version_not_found", `"${name}" has no version ${request.params.version}.`);
    },
  );

  app.get(
    "/v1/automations/:name/ticks",
    {
      config: { permission: "read" },
      schema: {
        operationId: "listTicks",
        summary: "List what became of each tick",
        tags,
        params: named,
        querystring: pageQuery,
        response: { 200: pageView(tickView) },
      },
    },
    async (request) => {
      const { id } = await automationOf(read, request);
      return viewPage(await read.ticks.list(id, pageRequest(request.query)), viewTick);
    },
  );
}
