import { z } from "zod";
import { resourceName } from "../../core/resources/names.ts";
import {
  authorizationView,
  connectionRequest,
  connectionTestRequest,
  connectionTestView,
  connectionView,
  grantRequest,
} from "../connections.ts";
import { pageQuery, pageView } from "../page.ts";
import { rekeyView, savedSecretView, secretRequest, secretView, variableRequest, variableView } from "../resources.ts";
import { documentedAs, resourceSaveHeaders } from "./fields.ts";
import { routesOf } from "./route.ts";

const secretName = z.object({ name: resourceName("API_TOKEN", { mayBeSecret: true }) });
const variableName = z.object({ name: resourceName("base_url") });
const connectionName = z.object({ name: resourceName("mail") });

export const SECRET_ROUTES = routesOf("secrets", {
  listSecrets: {
    method: "GET",
    path: "/v1/secrets",
    summary: "List the names of the secrets",
    permission: "read",
    query: pageQuery,
    response: { 200: pageView(secretView) },
  },
  setSecret: {
    method: "PUT",
    path: "/v1/secrets/:name",
    summary: "Add or replace a secret, which can never be read back",
    permission: "administer",
    audit: "secret.set",
    params: secretName,
    headers: resourceSaveHeaders,
    body: secretRequest,
    response: { 200: savedSecretView },
  },
  rekeySecrets: {
    method: "POST",
    path: "/v1/secrets/rekey",
    summary: "Encrypt everything anew with the new secret key",
    description: "Takes the server's own key. It works for a few seconds, so repeat it until it is done.",
    permission: "server",
    response: { 200: rekeyView },
  },
  deleteSecret: {
    method: "DELETE",
    path: "/v1/secrets/:name",
    summary: "Delete a secret that no live version or active run needs",
    permission: "administer",
    audit: "secret.deleted",
    params: secretName,
    response: { 204: z.null().describe("It is deleted.") },
  },
});

export const VARIABLE_ROUTES = routesOf("variables", {
  listVariables: {
    method: "GET",
    path: "/v1/vars",
    summary: "List the variables",
    permission: "read",
    query: pageQuery,
    response: { 200: pageView(variableView) },
  },
  getVariable: {
    method: "GET",
    path: "/v1/vars/:name",
    summary: "Read a variable",
    permission: "read",
    params: variableName,
    response: { 200: variableView },
  },
  setVariable: {
    method: "PUT",
    path: "/v1/vars/:name",
    summary: "Add or replace a variable",
    permission: "administer",
    audit: "variable.set",
    params: variableName,
    headers: resourceSaveHeaders,
    body: variableRequest,
    response: { 200: variableView },
  },
  deleteVariable: {
    method: "DELETE",
    path: "/v1/vars/:name",
    summary: "Delete a variable",
    permission: "administer",
    audit: "variable.deleted",
    params: variableName,
    response: { 204: z.null().describe("It is deleted.") },
  },
});

export const CONNECTION_ROUTES = routesOf("connections", {
  listConnections: {
    method: "GET",
    path: "/v1/connections",
    summary: "List the connections, without their credentials",
    permission: "read",
    query: pageQuery,
    response: { 200: pageView(connectionView) },
  },
  getConnection: {
    method: "GET",
    path: "/v1/connections/:name",
    summary: "Read a connection, without its credentials",
    permission: "read",
    params: connectionName,
    response: { 200: connectionView },
  },
  setConnection: {
    method: "PUT",
    path: "/v1/connections/:name",
    summary: "Add or change a connection",
    permission: "administer",
    audit: "connection.set",
    params: connectionName,
    headers: resourceSaveHeaders,
    body: documentedAs(connectionRequest),
    response: { 200: connectionView },
  },
  deleteConnection: {
    method: "DELETE",
    path: "/v1/connections/:name",
    summary: "Delete a connection that no live version or active run needs",
    permission: "administer",
    audit: "connection.deleted",
    params: connectionName,
    response: { 204: z.null().describe("It is deleted.") },
  },
  testConnection: {
    method: "POST",
    path: "/v1/connections/:name/test",
    summary: "Send a test message, or a GET",
    permission: "administer",
    audit: "connection.tested",
    params: connectionName,
    body: connectionTestRequest,
    response: { 200: connectionTestView },
  },
  authorizeConnection: {
    method: "POST",
    path: "/v1/connections/:name/authorization",
    summary: "Begin to connect by OAuth, as a signed-in admin",
    permission: "administer",
    audit: "connection.authorizing",
    params: connectionName,
    response: { 200: authorizationView },
  },
  grantConnection: {
    method: "POST",
    path: "/v1/connections/:name/grant",
    summary: "Finish connecting by OAuth, in the session that began it",
    permission: "administer",
    audit: "connection.connecting",
    params: connectionName,
    body: grantRequest,
    response: { 200: connectionView },
  },
});
