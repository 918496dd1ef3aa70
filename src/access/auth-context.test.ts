import { execFileSync } from "node:child_process";
import { hasRequestState, runWithRequestState } from "@better-auth/core/context";
import { expect, it } from "vitest";
import { withAuthContext } from "./auth-context.ts";

it("keeps the context of a call while another ends, even by failing", async () => {
  let release = () => undefined;
  const slow = withAuthContext(() =>
    runWithRequestState(new WeakMap(), () => new Promise((resolve) => (release = resolve)).then(hasRequestState)),
  );
  await expect(withAuthContext(() => Promise.reject(new Error("refused")))).rejects.toThrow("refused");
  release();
  expect(await slow).toBe(true);
});

it("leaves no hook on the promises of the process", () => {
  // Only a hook gives a promise an id. The test runner has hooks of its own, hence the other process.
  const script = `
    import { executionAsyncId } from "node:async_hooks";
    import { createAuth } from ${JSON.stringify(new URL("../../dist/access/auth.js", import.meta.url))};
    const auth = createAuth({ store: {}, secretKey: "secret" }, "session");
    await Promise.all([auth.resume("session=forged"), auth.clearingCookies()]);
    setImmediate(async () => console.log(await Promise.resolve().then(executionAsyncId)));`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", script], { encoding: "utf8" });
  expect(printed.trim()).toBe("0");
});
