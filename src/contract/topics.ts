import { z } from "zod";
import { countCharacters } from "../core/characters.ts";
import { LIMITS } from "../core/limits.ts";
import { instantView } from "../core/run/view.ts";
import { duration, field, integer } from "../core/schema/fields.ts";
import { invalidField } from "../core/schema/readers.ts";
import { oneLine } from "../core/steps/email/address.ts";
import { DAY } from "../core/time/units.ts";
import { readAddress } from "../core/topics/address.ts";
import { secretView } from "./resources.ts";

const TITLE_CHARACTERS = 200;

const title = field<string, string>(
  { type: "string", maxLength: TITLE_CHARACTERS, examples: ["News and offers"] },
  (value) => {
    const text = typeof value === "string" && value.isWellFormed() ? oneLine(value) : "";
    if (text !== "" && countCharacters(text) <= TITLE_CHARACTERS) return text;
    throw invalidField(`Give a title of up to ${TITLE_CHARACTERS} characters, as in "News and offers".`);
  },
);

export const topicRequest = z.strictObject({
  title: title.optional().describe("What the unsubscribe page calls it. Default: its name."),
  cap: z
    .strictObject({ limit: integer(1, LIMITS.capLimit), per: duration(1, 366 * DAY) })
    .nullish()
    .describe("How many messages one address may get within any period of this length. Default: no cap."),
});

export const topicView = secretView.extend({
  title: z.string(),
  cap: z.object({ limit: z.int(), per: z.string() }).nullable(),
});
export type TopicView = z.output<typeof topicView>;

/** Gives the standard spelling. */
export const recipientAddress = field<string, string>(
  { type: "string", examples: ["ada@example.com", "+14155550123"] },
  readAddress,
);

export const optOutView = z.object({
  id: z.string().describe("A hash of the topic and the address. The audit log has it in place of the address."),
  address: z
    .string()
    .nullable()
    .describe("In lower case. Null if it has been erased, and the opt-out holds all the same."),
  opted_out_at: instantView,
});
export type OptOutView = z.output<typeof optOutView>;
