import dns from "node:dns";
import { promisify } from "node:util";
import { afterEach, expect, test, vi } from "vitest";
import { parseAllowList } from "./allow-list.ts";
import { guardedLookup } from "./lookup.ts";

afterEach(() => vi.restoreAllMocks());

function lookUp(addresses, options) {
  const found = addresses.map((address) => ({ address, family: 4 }));
  vi.spyOn(dns, "lookup").mockImplementation((_host, _options, callback) => callback(null, found));
  return promisify(guardedLookup(parseAllowList(["10.0.0.2:80"]), 80))("mixed.test", options);
}

test("of several addresses only the permitted ones are given to the socket", async () => {
  const addresses = ["10.0.0.1", "10.0.0.2", "8.8.8.8"];
  expect(await lookUp(addresses, { all: true })).toEqual([
    { address: "10.0.0.2", family: 4 },
    { address: "8.8.8.8", family: 4 },
  ]);
  expect(await lookUp(addresses, {})).toBe("10.0.0.2");
});

test("a name with no permitted address is refused", async () => {
  await expect(lookUp(["10.0.0.1", "10.0.0.3"], { all: true })).rejects.toMatchObject({
    code: "address_not_allowed",
    message: expect.stringContaining("mixed.test is at 10.0.0.1"),
  });
});
