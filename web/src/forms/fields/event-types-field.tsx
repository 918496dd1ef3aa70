import type { ReactNode } from "react";
import { OWN_EVENTS } from "../../../../src/core/event/event.ts";
import { isObject, type JsonObject } from "../../../../src/core/json.ts";
import { asList, asObject, isMapped } from "../written.ts";
import { useScope } from "./form.tsx";
import type { Labelled } from "./frame.tsx";
import { WordsField } from "./plain-fields.tsx";

/** The types that the draft names anywhere, and Belfry's own. */
function knownEventTypes({ trigger, settings, steps }: JsonObject): string[] {
  const rules = asList(asObject(settings).cancel_on).map((rule) => (isObject(rule) ? rule : { event: rule }));
  const named = [trigger, ...rules, ...asList(steps)].flatMap((each) => asList(asObject(each).event));
  const types = named.filter((type): type is string => typeof type === "string" && !isMapped(type));
  return [...new Set([...types, ...Object.values(OWN_EVENTS)])];
}

export function EventTypesField({ name = "event", ...shown }: Omit<Labelled, "name"> & { name?: string }): ReactNode {
  const known = knownEventTypes(useScope().definition);
  return <WordsField {...shown} name={name} known={known} placeholder="Such as order.paid" />;
}
