import { expect, test } from "vitest";
import { automationJsonSchema } from "./schema.ts";

const schema = JSON.parse(JSON.stringify(automationJsonSchema()));
const typeOf = ({ type, keyed }) => (keyed?.const ? `keyed ${type.enum[0]}` : type.enum[0]);
const requiredByType = ({ anyOf }) =>
  Object.fromEntries(anyOf.map(({ properties, required }) => [typeOf(properties), required.join(" ")]));

test("editors are told which fields each type needs", () => {
  expect(schema.required).toEqual(["name", "trigger", "steps"]);
  expect(requiredByType(schema.properties.trigger)).toEqual({
    schedule: "type timezone",
    "keyed schedule": "type keyed",
    manual: "type",
    event: "type event",
  });
  expect(requiredByType(schema.properties.steps.items)).toEqual({
    delay: "id type",
    call: "id type automation",
    wait: "id type event",
    collect: "id type event",
    emit: "id type event",
    branch: "id type cases",
    set: "id type values",
    log: "id type message",
    fail: "id type message",
    http: "id type url",
    email: "id type connection to subject",
    sms: "id type connection to text",
  });
});

test("editors are told to flag unknown fields", () => {
  const { trigger, settings, steps } = schema.properties;
  const objects = [schema, settings, ...trigger.anyOf, ...steps.items.anyOf];
  expect(objects.filter(({ additionalProperties }) => additionalProperties !== false)).toEqual([]);
});

test("fields are described as they are written, not as they are used", () => {
  const [schedule] = schema.properties.trigger.anyOf;
  expect(schedule.properties).toMatchObject({ at: { type: "string" }, grace: { type: "string" } });
});
