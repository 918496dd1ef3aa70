import { expect, test } from "vitest";
import { parseBypass } from "./bypass.ts";
import { parseProxies } from "./proxies.ts";

function origins(variables) {
  const proxies = parseProxies(variables);
  return [proxies["http:"]?.url.origin, proxies["https:"]?.url.origin];
}

test("each protocol has its own variable, whose lower-case form wins unless it is empty", () => {
  expect(origins({ HTTP_PROXY: "a:3128" })).toEqual(["http://a:3128", undefined]);
  expect(origins({ HTTPS_PROXY: "https://a/", ALL_PROXY: "socks5://b" })).toEqual([undefined, "https://a"]);
  expect(origins({ HTTP_PROXY: "a", http_proxy: "b", HTTPS_PROXY: "c", https_proxy: " " })).toEqual([
    "http://b",
    "http://c",
  ]);
  const { isBypassed } = parseProxies({ http_proxy: "a", no_proxy: "one.test", NO_PROXY: "two.test" })["http:"];
  expect(["one.test", "two.test"].map((host) => isBypassed({ host, port: 80 }, "192.0.2.1"))).toEqual([true, false]);
});

test.each([
  [{ HTTPS_PROXY: "socks5://ada:s3cret@a" }, /^HTTPS_PROXY: .*SOCKS/],
  [{ https_proxy: "ftp://ada:s3cret@a" }, /^https_proxy: This is not a proxy's URL/],
  [{ HTTP_PROXY: "http://ada:s3cret@a:99999" }, /^HTTP_PROXY: This is not/],
  [{ HTTP_PROXY: "http://ada:12/s3cret@a" }, /percent-encode/],
  [{ HTTP_PROXY: "a", NO_PROXY: "b,10.*" }, /^NO_PROXY: "10.\*" is not a host or a range/],
  [{ HTTP_PROXY: "a", no_proxy: "http://ada:s3cret@a" }, /^no_proxy: "…@a" is not/],
])("%o is refused without its password", (variables, message) => {
  expect(() => parseProxies(variables)).toThrow(message);
  expect(() => parseProxies(variables)).not.toThrow(/s3cret/);
});

test("NO_PROXY is not read without a proxy", () => {
  expect(origins({ NO_PROXY: "10.*" })).toEqual([undefined, undefined]);
});

test.each([
  ["", "a.test", "10.0.0.5", false],
  ["*", "a.test", "192.0.2.1", true],
  ["b.test, A.test", "a.test.", "192.0.2.1", true],
  ["a.test", "www.a.test", "192.0.2.1", true],
  [".a.test", "a.test", "192.0.2.1", true],
  ["*.a.test", "www.a.test", "192.0.2.1", true],
  ["a.test", "mega.test", "192.0.2.1", false],
  ["a.test:443", "a.test", "192.0.2.1", true],
  ["a.test:80", "a.test", "192.0.2.1", false],
  ["10.0.0.5", "a.test", "10.0.0.5", true],
  ["10.0.0.0/8", "a.test", "::ffff:10.1.2.3", true],
  ["10.0.0.0/8", "a.test", "fd00::1", false],
  ["fd00::/8", "a.test", "fd00::1", true],
  ["fd00:0::1", "fd00::1", "fd00::1", true],
  ["[fd00::1]:80", "fd00::1", "fd00::1", false],
  ["", "a.test", "127.0.0.1", true],
  ["", "::1", "::1", true],
  ["<-loopback>", "a.test", "127.0.0.1", false],
  ["<-loopback>", "a.test", "fe80::1", true],
])("with NO_PROXY %j, %s at %s and port 443 is direct: %s", (text, host, address, isDirect) => {
  expect(parseBypass(text)({ host, port: 443 }, address)).toBe(isDirect);
});
