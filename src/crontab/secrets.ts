// Turns a request's texts into templates that give the same bytes, with a secret in place of each credential.
import { credentialsIn, type Span } from "./credentials.ts";
import { encodeAsCurl } from "./curl.ts";
import { Names } from "./names.ts";

export interface Secret {
  name: string;
  value: string;
  /** Where it was first found, as in "the Authorization header". */
  place: string;
  line: number;
}

const LONGEST_NAME = 80;

/** The secrets of one crontab. Jobs that share a value share its secret. */
export class Secrets {
  readonly #byValue = new Map<string, Secret>();
  readonly #names = new Names("_");

  keep(found: Secret): Secret {
    const words = found.name.toUpperCase().match(/[A-Z\d]+/g) ?? [];
    const wanted = words
      .join("_")
      .slice(0, LONGEST_NAME)
      .replace(/^(?=\d|$)/, "CRON_");
    const secret = this.#byValue.get(found.value) ?? { ...found, name: this.#names.claim(wanted) };
    this.#byValue.set(found.value, secret);
    return secret;
  }
}

/** Writes the fields of one job. */
export class Concealer {
  readonly used = new Set<Secret>();
  readonly #secrets: Secrets;
  readonly #line: number;
  /** The variables that the command read and whose names tell of a credential. */
  readonly #variables: Map<string, string>;

  constructor(secrets: Secrets, line: number, variables: Map<string, string>) {
    this.#secrets = secrets;
    this.#line = line;
    this.#variables = variables;
  }

  /** An expression for a value that is a credential as a whole. */
  reference(value: string, name: string, place: string): string {
    const [variable] = [...this.#variables].find(([, each]) => each === value) ?? [];
    const secret = this.#secrets.keep({ name: variable ?? name, value, place, line: this.#line });
    this.used.add(secret);
    return `secrets.${secret.name}`;
  }

  spansIn(text: string): Span[] {
    const spans = credentialsIn(text);
    for (const [label, value] of this.#variables) {
      for (const spelling of value === "" ? [] : new Set([value, encodeAsCurl(value)])) {
        for (let from = text.indexOf(spelling); from >= 0; from = text.indexOf(spelling, from + spelling.length)) {
          spans.push({ from, to: from + spelling.length, label });
        }
      }
    }
    return merged(spans);
  }

  /** `owner` starts the secrets' names. `isVerbatim` tells whether the field would send a mapped value unchanged. */
  template(text: string, spans: Span[], { owner, place, isVerbatim }: Field): string {
    const literals = [0, ...spans.map(({ to }) => to)].map((from, index) => text.slice(from, spans[index]?.from));
    const references = spans.map(({ from, to, label }) =>
      this.reference(text.slice(from, to), `${owner} ${label}`, place),
    );
    const hasBraces = literals.some((literal, index) =>
      (index < spans.length ? `${literal}{` : literal).includes("{{"),
    );
    if (!hasBraces && spans.every(isVerbatim)) {
      return literals
        .map((literal, index) => literal + (index < spans.length ? `{{ ${references[index]} }}` : ""))
        .join("");
    }
    // One expression that is the whole field is never encoded.
    const terms = literals.flatMap((literal, index) => [literal && JSON.stringify(literal), references[index]]);
    return `{{ ${terms.filter(Boolean).join(" + ")} }}`;
  }
}

interface Field {
  owner: string;
  place: string;
  isVerbatim(span: Span): boolean;
}

function merged(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    const last = apart.at(-1);
    if (last && span.from <= last.to) last.to = Math.max(last.to, span.to);
    else apart.push({ ...span });
  }
  return apart;
}
