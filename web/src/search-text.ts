// The router would read `?key=0017` as JSON, and write text that looks like a number in quotes.

export function parseSearch(search: string): Record<string, string> {
  return Object.fromEntries(new URLSearchParams(search));
}

export function stringifySearch(values: Record<string, unknown>): string {
  const given = Object.entries(values).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length === 0 ? "" : `?${new URLSearchParams(given)}`;
}

export type SearchText<Name extends string> = { [Each in Name]?: string | undefined };

/** Declares the parameters of a page's address. Each is optional text. */
export function searchText<Name extends string>(...names: Name[]): (search: SearchText<Name>) => SearchText<Name> {
  return (search) => Object.fromEntries(names.map((name) => [name, search[name] || undefined])) as SearchText<Name>;
}
