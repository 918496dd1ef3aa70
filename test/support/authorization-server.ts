// A real authorization server on loopback. Whoever comes to it is signed in, and consents. It is an identity provider too.
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";
import { onTestFinished } from "vitest";

export const CLIENT = { client_id: "bel-fry_1", client_secret: "a secret+with/signs-0123456789" };

export async function startAuthorizationServer(redirectUri: string, options = {}) {
  /** The claims of whoever comes next. */
  let user = { sub: "ada" };
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  const url = `http://${host}`;
  const grantTypes = ["authorization_code", "refresh_token", "client_credentials"];
  const provider = new Provider(url, {
    clients: [{ ...CLIENT, redirect_uris: [redirectUri], grant_types: grantTypes }],
    scopes: ["openid", "offline_access", "invoices"],
    features: { clientCredentials: { enabled: true }, devInteractions: { enabled: false } },
    cookies: { keys: ["a key for tests"] },
    findAccount: (_context, accountId) => ({ accountId, claims: () => user }),
    claims: { email: ["email", "email_verified"], profile: ["name", "realm_access"], groups: ["groups"] },
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    expiresWithSession: () => false,
    pkce: { required: () => true },
    ttl: {
      AccessToken: 3600,
      ClientCredentials: 3600,
      RefreshToken: 86_400,
      IdToken: 60,
      Grant: 86_400,
      Interaction: 60,
      Session: 60,
    },
    ...options,
  });
  /** The types of the token requests that succeeded. */
  const given = [];
  const grants = [];
  provider.on("grant.success", ({ oidc }) => given.push(oidc.params.grant_type));
  const answer = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url.startsWith("/interaction/")) return answer(request, response);
    const grant = new provider.Grant({ accountId: user.sub, clientId: CLIENT.client_id });
    grant.addOIDCScope("openid invoices email profile groups");
    grants.push(grant);
    await provider.interactionFinished(request, response, {
      login: { accountId: user.sub },
      consent: { grantId: await grant.save() },
    });
  });
  const ownCredentials = { type: "oauth2", token_url: `${url}/token`, ...CLIENT, scope: "invoices" };
  return {
    host,
    given,
    /** The server's setting for single sign-on. */
    oidc: { issuer: url, clientId: CLIENT.client_id, clientSecret: CLIENT.client_secret },
    signsIn(claims) {
      user = claims;
    },
    ownCredentials,
    codeFlow: { ...ownCredentials, authorize_url: `${url}/auth`, scope: "openid invoices" },
    revoke: () => Promise.all(grants.map((grant) => grant.destroy())),
    isValid: async (token) =>
      Boolean((await provider.AccessToken.find(token)) ?? (await provider.ClientCredentials.find(token))),
    /** Goes through the redirects as a browser would, and gives the query that leads back. */
    async visit(start: string) {
      const cookies = new Map();
      let at = new URL(start);
      while (at.host === host) {
        const { headers } = await fetch(at, {
          redirect: "manual",
          headers: { cookie: [...cookies.values()].join("; ") },
        });
        for (const cookie of headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
        at = new URL(headers.get("location"), at);
      }
      return at.search;
    },
  };
}
