import { expect, test } from "vitest";
import { explainError } from "./explain.ts";

const coded = (code, message = "") => Object.assign(new Error(message), { code });

test.each([
  [coded("ECONNREFUSED"), "api.test refused the connection"],
  [new AggregateError([coded("ECONNREFUSED"), coded("ENETUNREACH")]), "api.test refused the connection"],
  [coded("ENOTFOUND"), "DNS has no address for api.test"],
  [coded("EAI_AGAIN"), "got no answer"],
  [coded("EHOSTUNREACH"), "cannot be reached"],
  [coded("DEPTH_ZERO_SELF_SIGNED_CERT", "self-signed certificate"), "not accepted (self-signed certificate)"],
  [coded("EMFILE"), "failed: EMFILE"],
])("network error %# is retryable and says what happened", (error, words) => {
  expect(explainError(error, "api.test")).toEqual({
    outcome: "failed",
    isRetryable: true,
    error: { code: "network_error", message: expect.stringContaining(words) },
  });
});
