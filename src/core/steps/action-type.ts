// What the definition of an action declares, so that the engine, the command line and the web app need not know it.
import type { Json } from "../json.ts";
import type { Instant } from "../time/units.ts";

export interface ActionType {
  /** It reaches a person, so a delay's `window` and `not_after` hold for it even after another action. */
  isMessage: boolean;
  /** From the step's stored input. */
  describe(input: Json): Sending;
  /** From the step's output. */
  describeResult(output: Json): Receipt;
  /** In YAML. The editor offers it as a start when the user supposes a result for a preview. */
  sampleResult: string;
  /** The input that tests a connection. Only for an action that sends through one. */
  testInput?(test: ConnectionTest): Json;
}

export interface Sending {
  /** Follows "sends", as in "an email through mail". */
  what: string;
  /** Takes the place of `what` where there is room for one line only. */
  brief?: string;
  /** Short values, such as recipients or headers. */
  fields: Record<string, string | string[] | undefined>;
  /** Long values, by their format: `text`, `html`, `json` or `body`. */
  content: Record<string, Json | undefined>;
  attachments?: Enclosure[] | undefined;
}

export interface Enclosure {
  name: string;
  /** Follows the name, as in "fetched from https://example.com". */
  about?: string;
  text?: string | undefined;
}

export interface Receipt {
  /** The answer in a word, such as its status. Missing if the receiver only accepts what is sent. */
  answer?: string;
  /** What the receiver calls it. */
  id?: string;
  content?: Json;
  warning?: string | undefined;
}

export interface ConnectionTest {
  connection: string;
  /** As the user wrote it. */
  to: string;
  /** The connection's, if it sends messages. */
  sender: string;
  text: string;
  idempotencyKey: string;
  now: Instant;
}
