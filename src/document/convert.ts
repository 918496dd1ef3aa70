import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap } from "yaml";
import { asInJson, readNumber } from "../core/exact-number.ts";
import { isObject, type Json } from "../core/json.ts";
import { formatBytes, LIMITS } from "../core/limits.ts";
import { quote } from "../core/wording.ts";
import {
  adviseOfComment,
  adviseQuotes,
  CURLY_ADVICE,
  CURLY_QUOTED,
  JSON_COMMENT_ADVICE,
  NO_VALUE_ADVICE,
  ODD_SPACE_ADVICE,
} from "./advice.ts";
import { Fault } from "./fault.ts";

/** What Python and JavaScript print where JSON has no such value. YAML would read each as text. */
export const NOT_JSON = /^(NaN|-?Infinity|None|undefined)$/;

/** A value, and where it and its parts were written. */
export interface Placed {
  value: Json;
  offset: number;
  keyOffset?: number;
  /** By key, or by index as text. */
  children?: Map<string, Placed>;
}

/** Turns one syntax tree into JSON, in time linear in the text. */
export class Converter {
  /** The faults that leave the rest readable. Others are thrown. */
  readonly faults: Fault[] = [];
  readonly #text: string;
  readonly #looksLikeJson: boolean;
  readonly #anchors = new Map<string, { placed: Placed; size: number }>();
  /** About how long the JSON so far would be, and how much of that is copies. */
  #size = 0;
  #copiedSize = 0;

  constructor(text: string) {
    this.#text = text;
    this.#looksLikeJson = /^\s*[{[]/.test(text);
  }

  convert(node: ParsedNode): Placed {
    const [offset] = node.range;
    if (isAlias(node)) return { ...this.#follow(node), offset };
    // A lone "!" is a tag to YAML, which would silently drop it from a condition.
    if (node.tag === "!") throw this.#unquoted(offset, 'YAML drops a leading "!". Put the value in quotes.');
    const before = this.#size++;
    let placed: Placed;
    if (isScalar(node)) placed = { value: this.#scalar(node), offset };
    else if (isMap(node)) placed = this.#map(node);
    else {
      const items = node.items.map((item) => this.convert(item));
      const children = new Map(items.map((item, index) => [String(index), item]));
      placed = { value: items.map(({ value }) => value), offset, children };
    }
    if (node.anchor) this.#anchors.set(node.anchor, { placed, size: this.#size - before });
    return placed;
  }

  #note(fault: Fault): void {
    if (this.faults.length + 1 >= LIMITS.problems) throw fault;
    this.faults.push(fault);
  }

  #follow({ source, range: [offset] }: Alias.Parsed): Placed {
    const anchor = this.#anchors.get(source);
    if (anchor === undefined) {
      const message = `No anchor ${quote(`&${source}`)} is complete before this. If this is text, put it in quotes.`;
      throw this.#unquoted(offset, message);
    }
    this.#size += anchor.size;
    this.#copiedSize += anchor.size;
    if (this.#copiedSize <= LIMITS.automationBytes) return anchor.placed;
    throw new Fault(
      offset,
      `The aliases copy more than ${formatBytes(LIMITS.automationBytes)}. Use fewer.`,
      "too_large",
    );
  }

  #scalar({ value, source, type, range: [offset, end] }: Scalar.Parsed): Json {
    this.#size += source.length;
    if (this.#looksLikeJson && type === "PLAIN" && NOT_JSON.test(source)) {
      this.#note(new Fault(offset, `JSON has no ${source}. Write null, or put it in quotes if it is text.`));
    }
    if (type === "PLAIN") {
      const fault = CURLY_QUOTED.test(source)
        ? new Fault(offset, CURLY_ADVICE)
        : adviseOfComment(this.#text, source, end);
      if (fault) this.#note(fault);
    }
    if (typeof value !== "number") return value as Json;
    // A phone number or a postcode would lose digits as a number.
    if (/^(\+\d+|-?0\d+)$|^0[xo]/.test(source)) return source;
    if (Number.isFinite(value) || /^-?\d+$/.test(source)) return readNumber(asInJson(source));
    this.#note(new Fault(offset, `${quote(source)} is not a finite number. If it is text, put it in quotes.`));
    return value;
  }

  #map(node: YAMLMap.Parsed): Placed {
    const children = new Map<string, Placed>();
    const written = new Set<string>();
    for (const { key, value } of node.items) {
      const name = this.#name(key, node);
      const [keyOffset] = key.range;
      if (value === null && node.flow)
        this.#note(new Fault(keyOffset, `${quote(name)} has no value. ${NO_VALUE_ADVICE}`));
      const child = value === null ? { value, offset: keyOffset } : this.convert(value);
      if (name === "<<" && (key as Scalar).type === "PLAIN") {
        this.#merge(child, children);
        continue;
      }
      if (written.has(name)) {
        this.#note(new Fault(keyOffset, `The field ${quote(name)} is given twice. Keep one.`, "duplicate_field"));
      }
      written.add(name);
      children.set(name, { ...child, keyOffset });
    }
    // fromEntries defines properties, so a key called __proto__ stays an ordinary key.
    const value = Object.fromEntries([...children].map(([name, child]) => [name, child.value]));
    return { value, offset: node.range[0], children };
  }

  #name(key: ParsedNode, map: YAMLMap.Parsed): string {
    const [offset] = key.range;
    if (!isScalar(key)) {
      throw this.#unquoted(offset, 'A field needs a plain name. An expression needs quotes, as in "{{ run.id }}".');
    }
    if (key.type === "PLAIN" && /^\s/.test(key.source)) throw new Fault(offset, ODD_SPACE_ADVICE);
    if (key.type === "PLAIN" && CURLY_QUOTED.test(key.source)) throw new Fault(offset, CURLY_ADVICE);
    if (key.type === "PLAIN" && map.flow && /^\/[/*]/.test(key.source)) {
      throw new Fault(offset, JSON_COMMENT_ADVICE);
    }
    this.#size += key.source.length;
    return key.source;
  }

  /** A map's own fields win over merged ones, and an earlier merge over a later one. */
  #merge(merged: Placed, into: Map<string, Placed>): void {
    for (const source of Array.isArray(merged.value) ? (merged.children?.values() ?? []) : [merged]) {
      if (!isObject(source.value)) throw new Fault(source.offset, '"<<" merges named fields, as in <<: *defaults');
      for (const [name, child] of source.children ?? []) if (!into.has(name)) into.set(name, child);
    }
  }

  #unquoted(offset: number, fallback: string): Fault {
    return adviseQuotes(this.#text, offset) ?? new Fault(offset, fallback);
  }
}
