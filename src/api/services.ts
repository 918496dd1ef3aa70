import type { FastifyInstance } from "fastify";
import type { Access } from "../access/access.ts";
import type { Clock } from "../engine/clock.ts";
import type { Engine } from "../engine/engine.ts";
import type { Log } from "../engine/environment.ts";
import type { Store } from "../store/store.ts";
import type { TaskQueue } from "../tasks/queue.ts";
import type { Telemetry } from "./telemetry.ts";

/** What routes work with. They read from the store, and change nothing but through the engine and `access`. */
export interface Services {
  engine: Engine;
  access: Access;
  store: Pick<Store, "read" | "checkHealth">;
  clock: Clock;
  tasks: TaskQueue;
  telemetry: Telemetry;
  log: Log;
  version: string;
  /** The directory of the built web app. */
  webRoot: string;
  /** The origin at which people reach the server, if that is a proxy's. */
  publicUrl?: string | undefined;
  /** The addresses and ranges whose X-Forwarded headers are believed. */
  trustedProxies?: string[] | undefined;
  /** Told of each request that goes on after waiting for its turn, so that a commit can wait for the next. */
  onArrival?: () => void;
}

export type App = FastifyInstance;
