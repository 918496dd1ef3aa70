import type { CallOptions } from "./belfry.ts";
import type { OptOut } from "./shapes.ts";

/** An address is an email address, or a phone number with its country code. */
export interface OptOuts {
  /** The address gets no more messages with the topic. */
  set(topic: string, address: string, options?: CallOptions): Promise<void>;
  /** Deleting one that is not there is no error. */
  delete(topic: string, address: string, options?: CallOptions): Promise<void>;
  has(topic: string, address: string, options?: CallOptions): Promise<boolean>;
  /** The latest first. */
  list(topic: string, options?: CallOptions): AsyncGenerator<OptOut, void, undefined>;
}
