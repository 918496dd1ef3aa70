import { LRUCache } from "lru-cache";
import { InvalidValue } from "./problem.ts";
import { quote } from "./wording.ts";

/** The runtime would silently use the host's language in place of one that it does not know. */
export function knownLanguage(language: string): string {
  try {
    // Many systems store "pt_BR" for "pt-BR".
    const [known] = Intl.DateTimeFormat.supportedLocalesOf(language.replaceAll("_", "-"));
    if (known !== undefined) return known;
  } catch {
    // A malformed tag gets the same message as an unknown one.
  }
  throw new InvalidValue("invalid_language", `${quote(language)} is not a known language. Use a tag such as "de".`);
}

const TAG = /^[a-z]{2,3}(-[a-z\d]{2,8}){0,4}$/i;
// Asking the runtime is slow, and every message asks for each of its translations.
const tags = new LRUCache<string, { tag: string | undefined }>({
  max: 500,
  memoMethod(written) {
    try {
      return { tag: Intl.getCanonicalLocales(written)[0] };
    } catch {
      return { tag: undefined };
    }
  },
});

/** In its usual spelling, as "pt-BR" for "pt_br". The runtime need not know the language. */
export function languageTag(written: string): string | undefined {
  const tag = written.trim().replaceAll("_", "-");
  return TAG.test(tag) ? tags.memo(tag).tag : undefined;
}

export function canFormatIn(tag: string): boolean {
  return Intl.DateTimeFormat.supportedLocalesOf(tag).length > 0;
}
