// Turns a request's texts into templates that give the same bytes, with a secret in place of each credential.
import { credentialsIn, type Span } from "./credentials.ts";
import { encodeAsCurl } from "./curl.ts";
import { markersIn } from "./environment.ts";
import { Names } from "./names.ts";
import { unsupported } from "./remarks.ts";

export interface Secret {
  name: string;
  /** Missing if the job had it from its environment. */
  value?: string;
  /** The variable that held it there. */
  variable?: string;
  /** Where it was first found, as in "the Authorization header". */
  place: string;
  line: number;
}

const LONGEST_NAME = 80;
/** Text beside a variable that gives nothing away: punctuation, or a user's name as in `api:$KEY`. */
const JOINING = /^\W+$|^[a-z_.@-]{1,15}:$/i;

/** The secrets of one crontab. Jobs that share a value share its secret. */
export class Secrets {
  readonly #kept = new Map<string, Secret>();
  readonly #names = new Names("_");

  keep(found: Secret): Secret {
    const words = found.name.toUpperCase().match(/[A-Z\d]+/g) ?? [];
    const wanted = words
      .join("_")
      .slice(0, LONGEST_NAME)
      .replace(/^(?=\d|$)/, "CRON_");
    const key = JSON.stringify([found.variable, found.value]);
    const secret = this.#kept.get(key) ?? { ...found, name: this.#names.claim(wanted) };
    this.#kept.set(key, secret);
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

  /** An expression for a text that is a credential as a whole, or that joins values from the environment. */
  reference(text: string, name: string, place: string): string {
    const markers = markersIn(text);
    if (markers.length === 0) {
      const [variable] = [...this.#variables].find(([, each]) => each === text) ?? [];
      return this.#use({ name: variable ?? name, value: text, place });
    }
    const terms = textsAround(text, markers).flatMap((rest, index) => {
      const variable = markers[index]?.label;
      const written = JOINING.test(rest) ? JSON.stringify(rest) : rest && this.reference(rest, name, place);
      return [written, variable && this.#use({ name: variable, variable, place })];
    });
    return terms.filter(Boolean).join(" + ");
  }

  #use(found: Omit<Secret, "line">): string {
    const secret = this.#secrets.keep({ ...found, line: this.#line });
    this.used.add(secret);
    return `secrets.${secret.name}`;
  }

  spansIn(text: string): Span[] {
    const spans = [...credentialsIn(text), ...markersIn(text)];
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
    const literals = textsAround(text, spans);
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
    const encoded = markersIn(text).find(({ isEncoded }) => isEncoded);
    if (encoded) {
      throw unsupported(
        `In ${place}, $${encoded.label} is percent-encoded beside values that are not. Use "query" or "form".`,
      );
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

/** Before, between and after. */
function textsAround(text: string, spans: Span[]): string[] {
  return [0, ...spans.map(({ to }) => to)].map((from, index) => text.slice(from, spans[index]?.from));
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
