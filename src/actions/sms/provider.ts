import type { JsonObject } from "../../core/json.ts";
import type { Connection } from "../../core/resources/connection.ts";
import type { HttpRequest } from "../../core/steps/http/http.ts";
import type { Sms } from "../../core/steps/sms.ts";

/** What differs between the companies that deliver text messages. */
export interface Provider<Settings> {
  name: string;
  /** One of UNKNOWN_LIMIT. */
  unknownLimit: number;
  request(sms: Sms, connection: Connection<Settings>): HttpRequest;
  /** The field of an answer that has the message's id. */
  idField: string;
  /** The provider's own code and words in the body of an error. */
  readError(body: JsonObject): { code: unknown; message: unknown };
  /** Where the provider's rule differs from HTTP's usual one. */
  isRetryable?(status: number): boolean | undefined;
  /** Whether the message may have gone out in spite of this status. */
  mayHaveSent?(status: number): boolean;
}
