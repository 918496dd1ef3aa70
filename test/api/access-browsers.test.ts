import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "../support/folder.ts";
import { addMember, PASSWORD, Visitor } from "../support/people.ts";
import { startRig } from "../support/rig.ts";

const PUBLIC_URL = "https://belfry.example.com";
const HTML = { accept: "text/html,*/*" };

describe("the cookie", () => {
  it.each([
    [{}, {}, false],
    [{}, { "x-forwarded-proto": "https" }, false],
    [{ trustedProxies: ["127.0.0.1"] }, { "x-forwarded-proto": "https" }, true],
    [{ publicUrl: PUBLIC_URL }, {}, true],
  ])("with %j and %j is secure: %s", async (site, headers, isSecure) => {
    const rig = await startRig(site);
    const { email } = await addMember(rig, "viewer");
    const answer = await new Visitor(rig, { ...headers }).signIn(email);
    expect([answer.headers["set-cookie"]].flat().map((cookie) => cookie.split("; ").slice(1))).toEqual([
      ["Max-Age=1209600", "Path=/", "HttpOnly", "SameSite=Lax", ...(isSecure ? ["Secure"] : [])],
    ]);
    expect("strict-transport-security" in answer.headers).toBe(isSecure);
  });

  it("changes nothing for a page of another origin", async () => {
    const rig = await startRig({ publicUrl: PUBLIC_URL });
    const ada = await addMember(rig, "admin");
    const body = JSON.stringify({ name: "a", role: "admin" });
    const form = { "content-type": "text/plain", host: "localhost:4747" };
    const foreign = [
      { "sec-fetch-site": "cross-site" },
      { "sec-fetch-site": "same-site", origin: "http://localhost:3000" },
      { origin: "http://localhost:3000" },
      { origin: "http://belfry.example.com" },
      { origin: "null" },
    ];
    for (const headers of foreign) {
      const answers = [
        await ada.request("POST", "/v1/keys", body, { ...form, ...headers }),
        await ada.request("DELETE", "/v1/session", undefined, headers),
        await new Visitor(rig).request("POST", "/v1/session", { email: ada.email, password: PASSWORD }, headers),
      ];
      expect(answers.map((answer) => answer.body.code)).toEqual(Array(3).fill("cross_site_request"));
    }
    expect((await ada.get("/v1/keys")).data).toEqual([]);
    for (const own of [
      { "sec-fetch-site": "same-origin" },
      { origin: "http://localhost:4747" },
      { origin: PUBLIC_URL },
    ])
      await ada.post("/v1/keys", body, { ...form, ...own });
  });

  it("does not stand in for a wrong key", async () => {
    const ada = await addMember(await startRig(), "admin");
    expect((await ada.request("GET", "/v1/runs", undefined, { authorization: "Bearer wrong" })).status).toBe(401);
  });
});

describe("the web app", () => {
  async function visitBuilt() {
    const folder = scratchFolder();
    const webRoot = join(folder, "web");
    mkdirSync(join(webRoot, "assets"), { recursive: true });
    writeFileSync(join(webRoot, "index.html"), "<p>app</p>");
    writeFileSync(join(webRoot, "assets", "main-a1B2.js"), "run()");
    writeFileSync(join(folder, "outside.txt"), "outside");
    const visitor = new Visitor(await startRig({ webRoot }));
    return (url, headers, method = "GET") => visitor.request(method, url, undefined, headers);
  }

  it("is served at any page's address, under a strict policy", async () => {
    const visit = await visitBuilt();
    for (const url of ["/", "/runs/run_1?status=failed", "/index.html", "/setup"]) {
      const { status, headers, body } = await visit(url, HTML);
      expect([status, body, headers["cache-control"]], url).toEqual([200, "<p>app</p>", "public, max-age=0"]);
      expect(headers["content-security-policy"].split("; ")).toEqual(
        expect.arrayContaining(["default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"]),
      );
      expect(headers["x-content-type-options"]).toBe("nosniff");
    }
    expect(await visit("/assets/main-a1B2.js")).toMatchObject({
      status: 200,
      headers: {
        "cache-control": "public, max-age=31536000, immutable",
        "content-type": expect.stringContaining("javascript"),
      },
    });
  });

  it("stands in for no API route, missing asset or file outside it", async () => {
    const visit = await visitBuilt();
    const answers = [
      await visit("/v1/nothing", HTML),
      await visit("/assets/gone-c3D4.js", HTML),
      await visit("/runs", HTML, "POST"),
      await visit("/runs"),
      await visit("/..%2foutside.txt"),
      await visit("/assets/..%2f..%2foutside.txt"),
    ];
    expect(answers.map(({ body }) => body.code)).toEqual(Array(6).fill("route_not_found"));
    expect((await visit("/v1/session")).headers["cache-control"]).toBe("no-store");
  });

  it("says how to build it if that was not done", async () => {
    const { status, body } = await new Visitor(await startRig()).request("GET", "/", undefined, HTML);
    expect([status, body]).toEqual([503, expect.stringContaining("npm run build")]);
  });
});
