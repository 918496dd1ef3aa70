import { expect, it } from "vitest";
import { ApiError, ConnectionError } from "../../../src/client/errors.ts";
import { sendChangesOnce } from "./changes.ts";
import { SentEarlier, UnknownOutcome } from "./failures.ts";

const LOST = new ConnectionError("http://belfry.test", new Error("reset"));
const OUTAGE = [LOST, LOST, LOST, LOST];
const refusal = (status: number, code: string): ApiError =>
  new ApiError({ type: "about:blank", title: "", status, code, detail: code });

/** `send` gives the outcome of a request whose attempts have these answers. */
function start(): { keys: unknown[]; send(route: string, body: object, answers: unknown[]): Promise<unknown> } {
  const keys: unknown[] = [];
  const intercept = sendChangesOnce({ pause: async () => {}, onDoubt: () => {} });
  return {
    keys,
    send(route, body, answers) {
      const [method = "", path = ""] = route.split(" ");
      const left = [...answers];
      return intercept({ method, path, call: { body } }, async ({ headers }) => {
        keys.push(headers?.["idempotency-key"]);
        const answer = left.shift();
        if (answer instanceof Error) throw answer;
        return answer;
      }).catch((error: unknown) => error);
    },
  };
}

it("repeats a change under one key until it is answered, and gives the next change another", async () => {
  const { keys, send } = start();
  expect(await send("POST /v1/keys", {}, [LOST, refusal(502, "x"), refusal(409, "answer_missing"), "a"])).toBe("a");
  expect(new Set(keys).size).toBe(1);
  await send("POST /v1/keys", {}, ["b"]);
  expect(new Set(keys).size).toBe(2);
});

it("tells that a corrected post came too late, also after a correction that was refused", async () => {
  const { keys, send } = start();
  expect(await send("POST /v1/events", { type: "a" }, OUTAGE)).toBeInstanceOf(UnknownOutcome);
  expect(await send("POST /v1/events", { type: "" }, [refusal(422, "invalid_input")])).toBeInstanceOf(ApiError);
  const reused = [refusal(409, "idempotency_key_reused")];
  expect(await send("POST /v1/events", { type: "b" }, reused)).toBeInstanceOf(SentEarlier);
  expect(new Set(keys).size).toBe(1);
  await send("POST /v1/events", { type: "b" }, ["sent"]);
  expect(new Set(keys).size).toBe(2);
});

it("sends a corrected put, and a change that another has followed, under a new key", async () => {
  const { keys, send } = start();
  await send("PUT /v1/vars/a", { value: 1 }, OUTAGE);
  await send("PUT /v1/vars/a", { value: 2 }, ["set"]);
  await send("POST /v1/automations/a/pause", {}, OUTAGE);
  await send("POST /v1/automations/a/resume", {}, ["active"]);
  await send("POST /v1/automations/a/pause", {}, ["paused"]);
  expect(new Set(keys).size).toBe(5);
});

it("takes a refused caller for a refused change only if no answer was lost before", async () => {
  const { send } = start();
  const forbidden = refusal(403, "forbidden");
  expect(await send("PATCH /v1/members/me", {}, [forbidden])).toBe(forbidden);
  expect(await send("PATCH /v1/members/me", {}, [LOST, forbidden])).toBeInstanceOf(UnknownOutcome);
});

it("leaves alone what only reads", async () => {
  const { keys, send } = start();
  expect(await send("POST /v1/bulk", { dry_run: true }, [LOST])).toBe(LOST);
  expect(await send("POST /v1/links/inspect", {}, [LOST])).toBe(LOST);
  expect(keys).toEqual([undefined, undefined]);
});
