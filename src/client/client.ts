// Takes only types from the table of routes. Its schemas would slow a short command's start, and grow the web app.
import type { z } from "zod";
import type { Answer, ParamNames, Route } from "../contract/routes/route.ts";
import type { Routes } from "../contract/routes/routes.ts";
import { ENDPOINTS } from "./endpoints.ts";
import { type Call, type ClientOptions, download, segment, send } from "./transport.ts";

export interface Guard {
  /** The `etag` that was read, or "*" for any. The request is refused if that has changed or is gone. */
  ifMatch?: string | undefined;
  /** With "*", the request is refused if there is one of that name already. */
  ifNoneMatch?: "*" | undefined;
}

interface HeaderOptions extends Guard {
  idempotencyKey?: string | undefined;
}

const HEADERS = { ifMatch: "if-match", ifNoneMatch: "if-none-match", idempotencyKey: "idempotency-key" } as const;

/** What it takes to call a route, without its schemas. */
export interface Endpoint {
  method: string;
  path: string;
  /** What the arguments after those for the path are. */
  takes: readonly ("body" | "bytes" | "query" | "headers")[];
  /** The media type of an answer that is not JSON. */
  gives?: string;
}

type PathArguments<R extends Route, Names = ParamNames<R["path"]>> = {
  [Index in keyof Names]: z.output<R["params"]> extends Record<Names[Index] & string, number> ? number : string;
};

/** One with no required field may be left out. */
type Argument<Schema> = Schema extends z.ZodType
  ? Record<never, never> extends z.input<Schema>
    ? [z.input<Schema>?]
    : [z.input<Schema>]
  : [];

type HeaderArgument<Schema> = Schema extends z.ZodObject
  ? [
      {
        [Name in keyof HeaderOptions as (typeof HEADERS)[Name] extends keyof Schema["shape"]
          ? Name
          : never]: HeaderOptions[Name];
      }?,
    ]
  : [];

type Arguments<R extends Route> = [
  ...PathArguments<R>,
  ...(R["consumes"] extends readonly string[] ? [Uint8Array<ArrayBuffer>] : Argument<R["body"]>),
  ...Argument<R["query"]>,
  ...HeaderArgument<R["headers"]>,
];

/**
 * One method for each route. It takes the path's values, and then the body, the query and the headers, as far as the
 * route has them. It throws `ApiError` or `ConnectionError`. An answer that is not JSON is left to be read as it comes.
 */
export type BelfryClient = {
  [Name in keyof Routes]: (...given: Arguments<Routes[Name]>) => Promise<Answer<Routes[Name], Response>>;
};

export type BodyOf<Name extends keyof Routes> = Routes[Name] extends { body: infer Body } ? z.input<Body> : never;
export type QueryOf<Name extends keyof Routes> = Routes[Name] extends { query: infer Query } ? z.input<Query> : never;

export function createClient(options: ClientOptions): BelfryClient {
  const methods = Object.entries<Endpoint>(ENDPOINTS).map(([name, endpoint]) => [
    name,
    (...given: unknown[]) => request(options, endpoint, given),
  ]);
  return Object.fromEntries(methods);
}

async function request(options: ClientOptions, endpoint: Endpoint, given: unknown[]): Promise<unknown> {
  const { method, takes, gives } = endpoint;
  // A key that a JavaScript caller has lost must not become the key "undefined".
  const path = endpoint.path.replace(/:\w+/g, () => segment(String(given.shift() ?? "")));
  const call: Call = Object.fromEntries(
    takes.map((part, index) => [part, part === "headers" ? headersOf(given[index] ?? {}) : given[index]]),
  );
  return gives ? download(options, path, gives, call) : send(options, method, path, call);
}

function headersOf(given: HeaderOptions): Call["headers"] {
  return Object.fromEntries(
    Object.entries(HEADERS).map(([name, header]) => [header, given[name as keyof HeaderOptions]]),
  );
}
