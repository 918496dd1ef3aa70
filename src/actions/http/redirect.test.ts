import { expect, test } from "vitest";
import { nextHop } from "./redirect.ts";

const headers = { authorization: "Bearer t", "content-type": "text/plain" };

function follow(status, from, location, request = {}) {
  const hop = { method: "POST", url: new URL(from), headers, body: "hi", ...request };
  return nextHop(hop, { status, headers: { location } }, {});
}

test.each([
  [301, "http://a.test/x", "https://a.test/x"],
  [301, "http://a.test:8080/x", "https://a.test:8443/x"],
  [301, "https://a.test/x", "https://www.a.test/other?q=1"],
  [301, "https://www.a.test/x", "https://a.test/x"],
  [302, "http://a.test/x?q=1", "https://www.a.test/x/?q=1"],
  [302, "https://a.test/x/", "/x"],
  [308, "http://a.test/x", "https://a.test/x"],
])("a %i from %s to %s repeats the POST with its headers", (status, from, to) => {
  expect(follow(status, from, to)).toEqual({ method: "POST", url: new URL(to, from), headers, body: "hi" });
});

test.each([
  [302, "https://a.test/x", "/x"],
  [302, "https://a.test/x", "/x#done"],
  [302, "https://a.test/x", "/x/?done=1"],
  [302, "http://a.test/x", "https://a.test/y"],
  [302, "https://a.test/x", "http://a.test/x"],
  [302, "https://a.test/x", "https://b.test/x"],
  [303, "https://a.test/x", "/x/"],
])("a %i from %s to %s is followed by GET", (status, from, to) => {
  const next = follow(status, from, to);
  expect([next.method, next.body, next.headers["content-type"]]).toEqual(["GET", null, undefined]);
  expect("authorization" in next.headers).toBe(!/^http:|b\.test/.test(to));
});

test.each([
  [301, "https://b.test/x?q=1"],
  [301, "https://api.a.test/x"],
  [301, "https://a.test:8443/x"],
  [301, "http://a.test/x"],
  [307, "http://a.test/x"],
  [308, "http://a.test/x"],
])("a %i of a POST from https://a.test/x to %s fails, and names the target", (status, to) => {
  expect(() => follow(status, "https://a.test/x", to)).toThrow(`redirect to ${to}, and the POST is not repeated`);
});

test.each([
  [301, "GET", "http://b.test/"],
  [301, "POST", "https://b.test/"],
  [303, "HEAD", "https://b.test/"],
])("a %i of a %s with no body keeps the method, and takes no credential to %s", (status, method, to) => {
  const next = follow(status, "https://a.test/", to, { method, body: null });
  expect([next.method, next.headers.authorization]).toEqual([method, undefined]);
});
