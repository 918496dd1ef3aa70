import { describe, expect, test } from "vitest";
import { parseAllowList } from "./allow-list.ts";
import { isPermitted, notPermitted } from "./guard.ts";

const permits = (entries, host, port, address = host) => isPermitted(parseAllowList(entries), { host, port }, address);

describe("with an empty allow list", () => {
  test.each([
    "8.8.8.8",
    "172.15.255.255",
    "172.32.0.0",
    "100.128.0.0",
    "2606:4700:4700::1111",
    "::ffff:8.8.8.8",
    "64:ff9b::808:808",
  ])("permits %s", (address) => {
    expect(permits([], "example.com", 443, address)).toBe(true);
  });

  test.each([
    ["loopback", ["127.0.0.1", "127.255.255.254", "::1"]],
    ["unspecified", ["0.0.0.0", "0.1.2.3", "::"]],
    ["private", ["10.0.0.1", "172.16.0.0", "172.31.255.255", "192.168.1.1", "100.64.0.1", "fd00::1", "fec0::1"]],
    ["link-local", ["169.254.0.1", "169.254.255.254", "fe80::1", "fe80::1%eth0"]],
    ["multicast and broadcast", ["224.0.0.1", "255.255.255.255", "ff02::1"]],
    ["reserved", ["192.0.0.1", "192.0.2.1", "198.18.0.1", "240.0.0.1", "2001:db8::1", "3fff::1", "100::1"]],
    ["unassigned IPv6", ["4000::1", "1fff::1", "::7f00:1"]],
    ["mapped private", ["::ffff:127.0.0.1", "::ffff:a00:1", "::ffff:0:a00:1"]],
    ["translated private", ["64:ff9b::7f00:1", "64:ff9b::10.0.0.1", "64:ff9b:1::808:808"]],
    ["tunnelled", ["2002:7f00:1::", "2002:808:808::", "2001:0:808:808::1"]],
    ["malformed", ["", "example.com"]],
  ])("refuses %s addresses", (_kind, addresses) => {
    expect(addresses.filter((address) => permits([], "example.com", 443, address))).toEqual([]);
  });
});

describe("the allow list", () => {
  test.each([
    ["db.internal", "db.internal", 80, "10.0.0.5", true],
    ["DB.Internal.", "db.internal", 80, "10.0.0.5", true],
    ["db.internal", "db.internal.", 80, "10.0.0.5", true],
    ["db.internal", "a.db.internal", 80, "10.0.0.5", false],
    ["db.internal", "10.0.0.5", 80, "10.0.0.5", false],
    ["db.internal:80", "db.internal", 80, "10.0.0.5", true],
    ["db.internal:80", "db.internal", 8080, "10.0.0.5", false],
    ["bücher.internal", "xn--bcher-kva.internal", 80, "10.0.0.5", true],
    ["10.0.0.5", "db.internal", 80, "10.0.0.5", true],
    ["10.0.0.5", "db.internal", 80, "10.0.0.6", false],
    ["10.0.0.5:81", "db.internal", 80, "10.0.0.5", false],
    ["10.0.0.5", "::ffff:a00:5", 80, "::ffff:a00:5", true],
    ["[::1]:8080", "localhost", 8080, "::1", true],
    ["[::1]:8080", "::1", 8081, "::1", false],
    ["[FD00:0::1]", "fd00::1", 80, "fd00::1", true],
    ["::1", "::1", 80, "::1", true],
  ])("%s for %s, port %i, at %s is %s", (entry, host, port, address, expected) => {
    expect(permits([entry], host, port, address)).toBe(expected);
  });

  test.each([
    ["http://localhost:3000/hook", "--allow-host localhost:3000"],
    ["*.internal", "Name each host"],
    ["10.0.0.0/8", "Name each host"],
    ["localhost:0", "from 1 to 65535"],
    ["localhost:65536", "from 1 to 65535"],
    ["localhost:", "HOST:PORT"],
    ["one two", "HOST:PORT"],
    ["user@localhost", "HOST:PORT"],
    ["300.0.0.1", "HOST:PORT"],
    ["[::1", "HOST:PORT"],
    ["", "HOST:PORT"],
  ])("refuses the entry %j with the fix", (entry, fix) => {
    expect(() => parseAllowList([entry])).toThrow(fix);
  });
});

test.each([
  ["10.0.0.5", "10.0.0.5", "10.0.0.5:8080"],
  ["::1", "::1", "[::1]:8080"],
  ["db.internal.", "10.0.0.5", "db.internal:8080"],
])("the refusal of %s gives a flag that lifts it", (host, address, entry) => {
  expect(notPermitted({ host, port: 8080 }, address).message.split("--allow-host ")[1]).toBe(entry);
  expect(permits([entry], host, 8080, address)).toBe(true);
});
