// Callers of a rig other than the server's own key.
import { parseCookie, stringifyCookie } from "cookie";
import { expect } from "vitest";

export const PASSWORD = "correct horse battery";

export const tokenOf = (url) => url.split("#")[1];

/** Sends a key, or keeps its cookie as a browser does. */
export class Visitor {
  constructor(rig, headers = {}, address = "127.0.0.1") {
    this.rig = rig;
    this.headers = headers;
    this.address = address;
  }

  async request(method, url, payload, more = {}) {
    const headers = { ...this.headers, ...more };
    const response = await this.rig.app.inject({ method, url, payload, headers, remoteAddress: this.address });
    if (response.cookies.length > 0) {
      const jar = { ...parseCookie(this.headers.cookie ?? "") };
      for (const { name, value } of response.cookies) jar[name] = value;
      this.headers.cookie = stringifyCookie(jar);
    }
    const isJson = /json/.test(response.headers["content-type"] ?? "") && response.body !== "";
    return { status: response.statusCode, headers: response.headers, body: isJson ? response.json() : response.body };
  }

  async succeed(method, url, payload, headers) {
    const { status, body } = await this.request(method, url, payload, headers);
    expect(status, `${method} ${url}: ${JSON.stringify(body)}`).toBeLessThan(300);
    return body;
  }

  get = (url, headers) => this.succeed("GET", url, undefined, headers);
  post = (url, body, headers) => this.succeed("POST", url, body, headers);
  signIn = (email, password = PASSWORD) => this.request("POST", "/v1/session", { email, password });
}

export const withKey = (rig, key) => new Visitor(rig, { authorization: `Bearer ${key}` });

/** `admin` is the rig itself, or a visitor. */
export async function addKey(rig, role, admin = rig) {
  const { id, key } = await admin.post("/v1/keys", { name: `${role} key`, role });
  return Object.assign(withKey(rig, key), { id, key });
}

export async function addMember(rig, role, email = `${role}@example.com`, admin = rig) {
  const { url } = await admin.post("/v1/invitations", { email, role });
  const visitor = new Visitor(rig);
  const { person } = await visitor.post("/v1/links/invite", { token: tokenOf(url), name: "Ada", password: PASSWORD });
  return Object.assign(visitor, { id: person.id, email });
}

/** Gives a caller with an admin key of the new workspace. */
export async function addWorkspace(rig, name = "Other") {
  const { id, key } = await rig.post("/v1/workspaces", { name });
  return Object.assign(withKey(rig, key), { workspaceId: id });
}
