// What the table of routes demands of handlers.

import type { Readable } from "node:stream";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { z } from "zod";
import type { Answer, Route } from "../contract/routes/route.ts";
import type { JsonText } from "../core/json-text.ts";
import type { RouteAudit } from "./audit.ts";

/** A request that has passed its route's schemas. Only a route with an audit action has `audit`. */
export type RouteRequest<R extends Route> = FastifyRequest<{
  Params: z.output<R["params"]>;
  Querystring: z.output<R["query"]>;
  Headers: z.output<R["headers"]>;
  Body: R["consumes"] extends readonly string[] ? Buffer : z.output<R["body"]>;
}> &
  (R["audit"] extends string ? { readonly audit: RouteAudit } : unknown);

/** It gives the body of its answer, and uses `reply` only for headers or another status. */
export type Handler<R extends Route> = (
  request: RouteRequest<R>,
  reply: FastifyReply,
) => Promise<Answer<R, string | Readable> | JsonText<Answer<R, never>>>;

export type Handlers<Group extends Record<string, Route>> = { [Name in keyof Group]: Handler<Group[Name]> };
