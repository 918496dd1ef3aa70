// Which fields and headers hold a credential, going by their names.

/** Every name below has one of these, and most other names and texts have none. */
export const HINT = /pass|pwd|secret|token|jwt|auth|cookie|credential|key|sig|session|response_?url/i;

const FIELD = new RegExp(
  [
    "(password|passwd|passphrase|passcode|pwd|secret|token|jwt|authorization|cookie|credentials?)$",
    "password(confirm|confirmation|repeat|again)$",
    "(api|access|secret|private|auth|signing|session|subscription|master)key$",
    // Whoever has the `response_url` of a post from Slack can write to its channel.
    "^(auth|sig|xamzsignature|xgoogsignature|responseurl)$",
  ].join("|"),
);
const HEADER = /(key|auth|authentication|session|sessionid)$/;
/** These name a place in a list or a request, and open nothing. */
const HARMLESS =
  /(page|paging|pagination|next|continuation|cursor|sync|delta|idempotency)token$|(idempotency|cache|surrogate|partition|routing|public)key$/;

/** Letter case and separators do not count, so access_token, accessToken and user[access-token] are alike. */
export function isCredentialName(name: string, isHeader = false): boolean {
  if (!HINT.test(name)) return false;
  const letters = name.toLowerCase().replace(/%5[bd]|[^a-z]/g, "");
  return (FIELD.test(letters) || (isHeader && HEADER.test(letters))) && !HARMLESS.test(letters);
}
