import { expect, it } from "vitest";
import { signingWarning } from "./signing-secret.ts";

const KEY = "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";

it.each([`whsec_${KEY}`, KEY, `whsec_${KEY}AA==`, "whsec_AAA="])("takes %s for a signing secret", (value) => {
  expect(signingWarning("KEY", value)).toBeUndefined();
});

it.each(["hunter22", "whsec_", `whsec_${KEY} `, `whsec_${KEY}A`, `sk_live_${KEY}`])("warns of %j", (value) => {
  expect(signingWarning("KEY", value)).toContain('The secret "KEY" is not "whsec_" and a key in base64');
});
