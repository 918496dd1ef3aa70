import { z } from "zod";
import type { HISTORY_ROUTES } from "../../contract/routes/automations.ts";
import { Refusal, refuseAt } from "../../core/problem.ts";
import type { Handlers } from "../handler.ts";
import { pageRequest, pageRequestBy, viewPage } from "../pages.ts";
import type { Services } from "../services.ts";
import { viewTick, viewVersion } from "../views.ts";
import { automationOf } from "./named.ts";

const tickCursor = z.tuple([z.int(), z.string(), z.int()]);

export function historyHandlers({ store: { read } }: Services): Handlers<typeof HISTORY_ROUTES> {
  return {
    listVersions: async (request) => {
      const { id } = await automationOf(read, request);
      return viewPage(await read.automations.versions(id, pageRequest(request.query)), viewVersion);
    },

    getVersion: async (request) => {
      const { id, name } = await automationOf(read, request);
      const version = await read.automations.version(id, request.params.version);
      if (version) return viewVersion(version);
      throw new Refusal("not_found", "version_not_found", `"${name}" has no version ${request.params.version}.`);
    },

    listTicks: async (request) => {
      const { id, name, keyed } = await automationOf(read, request);
      const { key, from, to } = request.query;
      if (key !== undefined && keyed === null)
        refuseAt(["key"], "invalid_field", `"${name}" has no schedule for each key. Leave the key out.`);
      const page = await read.ticks.list({ automationId: id, key, from, to }, pageRequestBy(tickCursor, request.query));
      return viewPage(page, viewTick);
    },
  };
}
