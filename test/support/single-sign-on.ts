// A rig with single sign-on at a real provider.
import { startAuthorizationServer } from "./authorization-server.ts";
import { Visitor } from "./people.ts";
import { startSendingRig } from "./sending.ts";

const PUBLIC_URL = "https://belfry.example.com";

export async function startSsoRig({ oidc = {}, provider: options = {}, isAllowed = true, ...site } = {}) {
  const provider = await startAuthorizationServer(`${PUBLIC_URL}/sso`, options);
  const rig = await startSendingRig(isAllowed ? [provider.host] : [], {
    publicUrl: PUBLIC_URL,
    oidc: { ...provider.oidc, ...oidc },
    ...site,
  });

  /** Gives the query with which the provider sends the visitor back. */
  async function visit(visitor, claims, request = {}) {
    provider.signsIn(claims);
    return provider.visit((await visitor.post("/v1/sso/begin", request)).url);
  }

  /** Gives the answer, and the visitor who got it. */
  async function signOn(claims, request = {}, visitor = new Visitor(rig)) {
    const query = await visit(visitor, claims, request);
    return { ...(await visitor.request("POST", "/v1/sso/finish", { query })), visitor };
  }
  return { rig, provider, visit, signOn };
}
