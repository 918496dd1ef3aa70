import { z } from "zod";
import { pageQuery, pageView } from "../../contract/page.ts";
import {
  type SecretView,
  secretRequest,
  secretView,
  type VariableView,
  variableRequest,
  variableView,
} from "../../contract/resources.ts";
import { resourceName } from "../../core/resources/names.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import { existingResource } from "../../engine/resources.ts";
import type { StoredResource } from "../../store/resources.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { App, Services } from "../services.ts";

export function viewNameAndDates({ name, createdAt, updatedAt }: StoredResource): SecretView {
  return { name, created_at: formatInstant(createdAt), updated_at: formatInstant(updatedAt) };
}

function viewVariable(stored: StoredResource): VariableView {
  return { ...viewNameAndDates(stored), value: stored.plain as string };
}

export function secretRoutes(app: App, { engine, store: { read } }: Services): void {
  const tags = ["secrets"];
  const params = z.object({ name: resourceName("API_TOKEN") });

  app.get(
    "/v1/secrets",
    {
      config: { permission: "read" },
      schema: {
        operationId: "listSecrets",
        summary: "List the names of the secrets",
        tags,
        querystring: pageQuery,
        response: { 200: pageView(secretView) },
      },
    },
    async ({ workspaceId, query }) =>
      viewPage(await read.resources.list(workspaceId, "secret", pageRequest(query)), viewNameAndDates),
  );

  app.put(
    "/v1/secrets/:name",
    {
      config: { permission: "administer", audit: "secret.set" },
      schema: {
        operationId: "setSecret",
        summary: "Add or replace a secret, which can never be read back",
        tags,
        params,
        body: secretRequest,
        response: { 200: secretView },
      },
    },
    async ({ workspaceId, params: { name }, body }) =>
      viewNameAndDates(await engine.secrets.set(workspaceId, name, body.value)),
  );

  app.delete(
    "/v1/secrets/:name",
    {
      config: { permission: "administer", audit: "secret.deleted" },
      schema: {
        operationId: "deleteSecret",
        summary: "Delete a secret that no live version uses",
        tags,
        params,
        response: { 204: z.null().describe("It is deleted.") },
      },
    },
    async ({ workspaceId, params: { name } }, reply) => {
      await engine.secrets.delete(workspaceId, name);
      return reply.code(204).send(null);
    },
  );
}

export function variableRoutes(app: App, { engine, store: { read } }: Services): void {
  const tags = ["variables"];
  const params = z.object({ name: resourceName("base_url") });

  app.get(
    "/v1/vars",
    {
      config: { permission: "read" },
      schema: {
        operationId: "listVariables",
        summary: "List the variables",
        tags,
        querystring: pageQuery,
        response: { 200: pageView(variableView) },
      },
    },
    async ({ workspaceId, query }) =>
      viewPage(await read.resources.list(workspaceId, "variable", pageRequest(query)), viewVariable),
  );

  app.get(
    "/v1/vars/:name",
    {
      config: { permission: "read" },
      schema: { operationId: "getVariable", summary: "Read a variable", tags, params, response: { 200: variableView } },
    },
    async ({ workspaceId, params: { name } }) =>
      viewVariable(await existingResource(read, { workspaceId, kind: "variable", name })),
  );

  app.put(
    "/v1/vars/:name",
    {
      config: { permission: "administer", audit: "variable.set" },
      schema: {
        operationId: "setVariable",
        summary: "Add or replace a variable",
        tags,
        params,
        body: variableRequest,
        response: { 200: variableView },
      },
    },
    async ({ workspaceId, params: { name }, body }) =>
      viewVariable(await engine.variables.set(workspaceId, name, body.value)),
  );

  app.delete(
    "/v1/vars/:name",
    {
      config: { permission: "administer", audit: "variable.deleted" },
      schema: {
        operationId: "deleteVariable",
        summary: "Delete a variable",
        tags,
        params,
        response: { 204: z.null().describe("It is deleted.") },
      },
    },
    async ({ workspaceId, params: { name } }, reply) => {
      await engine.variables.delete(workspaceId, name);
      return reply.code(204).send(null);
    },
  );
}
