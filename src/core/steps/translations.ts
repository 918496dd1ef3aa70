// A message's `language`, and the choice among its `translations`.
import { z } from "zod";
import type { Scope } from "../expression/expression.ts";
import { readText } from "../expression/fields.ts";
import type { Template } from "../expression/template.ts";
import { isObject } from "../json.ts";
import { canFormatIn, languageTag } from "../language.ts";
import { InvalidValue } from "../problem.ts";
import { type Field, field, type Report } from "../schema/fields.ts";
import { quote } from "../wording.ts";

const notALanguage = (written: string): string =>
  `${quote(written)} is not a language tag. Use one such as "de" or "pt-BR".`;

export const languageField = field({ type: "string", examples: ["de", "{{ trigger.data.language }}"] }, (value) => {
  const template = readText(value);
  const { literal } = template;
  if (literal === undefined || languageTag(literal) !== undefined) return template;
  throw new InvalidValue("invalid_language", notALanguage(literal));
})
  .optional()
  .describe("Chooses among `translations`, and is the default of formatting functions.");

export function translationsField<Texts>(texts: z.ZodType<Texts>): Field<Record<string, Texts> | undefined> {
  return z
    .record(z.string(), texts)
    .optional()
    .describe("The message by language. de-AT falls back to de, and then to the step's own fields.");
}

export function checkTranslations({ language, translations }: Record<string, unknown>, report: Report): void {
  const entries = isObject(translations) ? Object.entries(translations) : [];
  if (entries.length > 0 && language === undefined)
    report(["language"], 'Add "language" to choose among the translations, as in "{{ trigger.data.language }}".');
  const seen = new Set<string>();
  for (const [written, texts] of entries) {
    const [tag, path] = [languageTag(written), ["translations", written]];
    if (tag === undefined) report(path, notALanguage(written), "invalid_language");
    else if (seen.has(tag)) report(path, `There are two translations into ${quote(tag)}. Remove one.`);
    else if (isObject(texts) && Object.keys(texts).length === 0)
      report(path, "This translation is empty. Write it, or remove it.");
    seen.add(tag as string);
  }
}

export interface Translated<Texts, Context> {
  /** Missing if the step has none, or the data gives no language. */
  language: string | undefined;
  /** The translations that fit, the closest first, and then the step's own fields. */
  choices: Texts[];
  /** For all of the message's templates. */
  context: Context;
}

/** Data that names no language is no reason to keep a message from its reader. */
export function translate<Texts, Context extends Scope>(
  fields: NoInfer<Texts> & { language?: Template | undefined; translations?: Record<string, Texts> | undefined },
  context: Context,
): Translated<Texts, Context> {
  const language = fields.language && languageTag(fields.language.text(context));
  if (language === undefined) return { language, choices: [fields], context };
  const fitting = Object.entries(fields.translations ?? {})
    .map(([written, texts]) => ({ tag: languageTag(written) ?? "", texts }))
    .filter(({ tag }) => `${language}-`.startsWith(`${tag}-`))
    .sort((a, b) => b.tag.length - a.tag.length);
  return {
    language,
    choices: [...fitting.map(({ texts }) => texts), fields],
    context: canFormatIn(language) ? { ...context, language } : context,
  };
}
