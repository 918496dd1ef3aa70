import { expect, test } from "vitest";
import { STEP_TYPE_OF } from "../core/resources/connection.ts";
import { findStepType, STEP_TYPES } from "../core/steps/step-types.ts";
import { SENDERS } from "./actions.ts";

test("every action has a sender, and nothing else has", () => {
  const actions = STEP_TYPES.filter(({ action }) => action).map(({ type }) => type);
  expect(Object.keys(SENDERS).sort()).toEqual(actions.sort());
});

test.each(Object.entries(STEP_TYPE_OF))("a connection of type %s can be named and tested by its step", (_, type) => {
  expect(findStepType(type)).toMatchObject({
    resources: { connection: "connection" },
    action: { testInput: expect.any(Function) },
  });
});
