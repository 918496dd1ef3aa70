import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import type { Clock } from "../engine/clock.ts";
import type { Engine } from "../engine/engine.ts";
import type { Log } from "../engine/environment.ts";
import type { Store } from "../store/store.ts";
import type { Telemetry } from "./telemetry.ts";

/** What routes work with. They read from the store, and change nothing but through the engine. */
export interface Services {
  engine: Engine;
  store: Pick<Store, "read" | "checkHealth">;
  clock: Clock;
  telemetry: Telemetry;
  log: Log;
  apiKey: string;
  secretKey: string;
  version: string;
}

export type App = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;
