import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { Visitor } from "../support/people.ts";
import { startRig } from "../support/rig.ts";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

/** What each Docker recipe trusts when its user sets nothing more. */
const RECIPES = {
  "compose.yaml": parse(read("compose.yaml")).services.belfry.environment.BELFRY_TRUST_PROXY.replace(
    /\$\{.*:-|\}/g,
    "",
  ),
  "docker run": /--env BELFRY_TRUST_PROXY=(\S+)/.exec(read("docs/install.md"))[1],
};

/** The default bridge, the first and the last networks of Docker's default pools, and Docker Desktop. */
const GATEWAYS = ["172.17.0.1", "172.18.0.1", "172.31.0.1", "192.168.240.1", "192.168.65.1"];

/** Starts a server at which 192.0.2.1 is locked out. Gives a sign-in of a visitor who comes through a proxy. */
async function behind(trustedProxies) {
  const rig = await startRig({ trustedProxies });
  for (let count = 0; count < 50; count++) await rig.access.attempts.countFailure("192.0.2.1", null);
  const body = { email: "ada@example.com", password: "a guess" };
  const signIn = async (proxy, visitor) =>
    (await new Visitor(rig, { "x-forwarded-for": visitor }, proxy).request("POST", "/v1/session", body)).status;
  return { rig, signIn };
}

it.each(Object.entries(RECIPES))("%s tells apart the visitors of a proxy on the host", async (_, trusted) => {
  const { rig, signIn } = await behind(trusted.split(","));
  for (const gateway of GATEWAYS) expect(await signIn(gateway, "192.0.2.1"), gateway).toBe(429);
  expect(await signIn("172.18.0.1", "192.0.2.2")).toBe(401);
  // Only what the proxy added counts, and nobody else is taken for a proxy.
  expect(await signIn("172.18.0.1", "192.0.2.2, 192.0.2.1")).toBe(429);
  expect(rig.warnings).toEqual([]);
  expect(await signIn("192.0.2.1", "192.0.2.2")).toBe(429);
});

it("names a proxy that is not trusted in the log, once", async () => {
  const { rig, signIn } = await behind(["127.0.0.1"]);
  await signIn("127.0.0.1", "127.0.0.1");
  expect(rig.warnings).toEqual([]);
  for (const visitor of ["192.0.2.1", "192.0.2.2"]) await signIn("172.18.0.1", visitor);
  expect(rig.warnings).toEqual([{ address: "172.18.0.1", message: expect.stringContaining("--trust-proxy") }]);
});
