import { expect, it } from "vitest";
import { Keyring } from "./keyring.ts";
import { StoreUnavailable } from "./store.ts";

const OWNER = { workspaceId: 1, kind: "secret", name: "a" };

it("neither writes with a key that has been changed, nor takes a value for lost, after it was out of touch", async () => {
  const [behind, { newest }] = [new Keyring("old"), new Keyring("new")];
  const reads = { state: { get: async () => ({ fingerprint: newest.fingerprint }) } };
  const sealed = newest.seal(OWNER, "text");
  expect(behind.open(OWNER, sealed)).toBeUndefined();
  behind.isCounted = () => false;
  expect(() => behind.open(OWNER, sealed)).toThrow(StoreUnavailable);
  await expect(behind.seal(reads, OWNER, "text")).rejects.toThrow(StoreUnavailable);
});
