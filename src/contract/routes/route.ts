import type { z } from "zod";
import type { Permission } from "../roles.ts";

/**
 * What the caller's role in the workspace must allow. Or else: "public" admits anyone, "person" any signed-in person
 * whatever their workspaces, and "server" the server's own key, for what reaches beyond one workspace.
 */
export type RoutePermission = Permission | "public" | "person" | "server";

/** An answer that is not JSON, by its media type. */
export interface TextResponse {
  description: string;
  content: Record<string, { schema: z.ZodType }>;
}

export interface Route {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  summary: string;
  description?: string;
  /** Set by `routesOf`. */
  tag?: string;
  permission: RoutePermission;
  /** The action of its entries in the audit log. Changes to accounts are logged by `src/access` instead. */
  audit?: `${string}.${string}`;
  /** It stores the idempotency key with what it makes. For other changes the answer is stored. */
  keepsIdempotencyKey?: true;
  /** For a public route that pages of other sites must not call. */
  refusesOtherSites?: true;
  params?: z.ZodObject;
  query?: z.ZodType;
  headers?: z.ZodObject;
  /** The media types of a body that the handler gets as bytes. Without this, the body is JSON. */
  consumes?: readonly string[];
  bodyLimit?: number;
  body?: z.ZodType;
  /** By status. The lowest is sent unless the handler sets another. */
  response: Record<number, z.ZodType | TextResponse>;
}

/** Each `:name` in a path, in order. */
export type ParamNames<Path> = Path extends `${string}:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? [Name, ...ParamNames<Tail>]
    : [Rest]
  : [];

/** What a route answers. `Text` stands for an answer that is not JSON. */
export type Answer<R extends Route, Text> = 204 extends keyof R["response"]
  ? // biome-ignore lint/suspicious/noConfusingVoidType: It becomes the result of a function.
    void
  : R["response"][keyof R["response"]] extends TextResponse
    ? Text
    : z.output<R["response"][keyof R["response"]]>;

/** Routes that OpenAPI lists under one tag. */
export function routesOf<const Group extends Record<string, Route>>(tag: string, group: Group): Group {
  for (const route of Object.values(group)) route.tag = tag;
  return group;
}
