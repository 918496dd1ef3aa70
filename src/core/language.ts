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
