// Numbers and money as a language writes them.
import type Big from "big.js";
import { LRUCache } from "lru-cache";
import { knownLanguage } from "../language.ts";
import { InvalidValue } from "../problem.ts";
import { quote } from "../wording.ts";

// Making one takes a hundred times as long as using it.
const formatters = new LRUCache<string, Intl.NumberFormat>({ max: 200 });
let currencies: Set<string> | undefined;

export function formatNumber(number: Big, digits: number, language: string): string {
  return write(number, language, { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** With as many decimals as the currency has. */
export function formatMoney(amount: Big, currency: string, language: string): string {
  return write(amount, language, { style: "currency", currency: knownCurrency(currency) });
}

/** The runtime takes any three letters, so a slip would reach the customer. */
export function knownCurrency(written: string): string {
  currencies ??= new Set(Intl.supportedValuesOf("currency"));
  const code = written.trim().toUpperCase();
  if (currencies.has(code)) return code;
  throw new InvalidValue("expression_failed", `${quote(written)} is not a currency. Use its code, such as "EUR".`);
}

function write(number: Big, language: string, options: Intl.NumberFormatOptions): string {
  const key = JSON.stringify([language, options]);
  const formatter =
    formatters.get(key) ?? new Intl.NumberFormat(knownLanguage(language), { signDisplay: "negative", ...options });
  formatters.set(key, formatter);
  // Given as text, it keeps every digit, and its halves round away from zero.
  const text = formatter.format(number.toFixed() as Intl.StringNumericLiteral);
  // Runtimes differ in their no-break spaces, and one of those more than halves what an SMS can hold.
  return text.replace(/[\u00a0\u202f]/g, " ");
}
