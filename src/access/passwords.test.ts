import { expect, it } from "vitest";
import { hashPassword, isPasswordOf } from "./passwords.ts";

// Read from the database of a server at commit 5252dbc, after each password was set through its API.
const STORED = {
  ascii:
    "463cd93858061f560a0389fed4350c83:c9d20cf543f1164c27c828610588c6b0617d62d21069a31a57657828f12c94db59f51b63fb10429eb1a802ad8d6378aa8216831bc5ec9f5157bcd6208539a83c",
  unicode:
    "684bd8f4db61fcdd560d4e2f7f515f69:7b7e1d8dd63d626e74d16c0fd19ed2bf522aa6f3dcc27b8c45a98db493121771c0b8936a439fa887cb5a51f83491fdbda84a97d013ac5a6fa19c7f88ed68270e",
};

it.each([
  ["correct horse battery", "ascii", true],
  ["Correct horse battery", "ascii", false],
  ["Zoe\u0308s Paßwort \ufb01x 密码 🔔", "unicode", true],
  ["Zo\u00ebs Paßwort fix 密码 🔔", "unicode", true],
  ["Zoes Paßwort fix 密码 🔔", "unicode", false],
])("%s against the stored %s hash is %s", async (password, which, expected) => {
  expect(await isPasswordOf(STORED[which], password)).toBe(expected);
});

it("gives each hash its own salt", async () => {
  const [one, other] = await Promise.all([hashPassword("the same words"), hashPassword("the same words")]);
  expect(one).not.toBe(other);
  expect(await isPasswordOf(one, "the same words")).toBe(true);
});

it.each([undefined, "", "salt:", "salt:not hex"])("takes no password for the hash %j", async (hash) => {
  expect(await isPasswordOf(hash, "")).toBe(false);
});
