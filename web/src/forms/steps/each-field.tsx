import type { ReactNode } from "react";
import type { Json } from "../../../../src/core/json.ts";
import { useScope } from "../fields/form.tsx";
import { NamedValuesField } from "../fields/named-values.tsx";
import type { Offer } from "../mapping/offers.ts";
import { offer } from "../mapping/offers.ts";
import { TemplateField } from "../mapping/template-field.tsx";
import { asText } from "../written.ts";

/** What the fields beside `each` can read. */
export function offersForItem(each: Json | undefined): Offer[] {
  if (each === undefined) return [];
  const item = offer("List", ["item"], "The item", "Add a dot and a field's name to read one");
  if (!asText(each).includes(".group_by(")) return [item];
  return [
    item,
    offer("List", ["item", "key"], "The group's key", "What its items have in common"),
    offer("List", ["item", "items"], "The group's items", "A list"),
  ];
}

export function EachField({ description }: { description: string }): ReactNode {
  const shown = { name: "each", label: "List", description };
  return Array.isArray(useScope().fields.each) ? (
    <NamedValuesField {...shown} noun="item" />
  ) : (
    <TemplateField {...shown} placeholder="Pick a field that holds a list" single />
  );
}
