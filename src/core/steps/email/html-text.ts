// The plain text of a mail that has only HTML. It builds no tree, so its time is linear however the tags are nested.
import { Tokenizer } from "htmlparser2";

const HIDDEN = new Set(["script", "style", "title", "template"]);
/** The line breaks that stand before and after an element. */
const BREAKS = new Map([
  ..."p h1 h2 h3 h4 h5 h6 table ul ol dl blockquote pre hr".split(" ").map((name) => [name, 2] as const),
  ..."div tr li dt dd caption center section article header footer address"
    .split(" ")
    .map((name) => [name, 1] as const),
]);

export function textOfHtml(html: string): string {
  const writer = new TextWriter();
  let [tag, attribute, value] = ["", "", ""];
  let attributes = new Map<string, string>();
  const nameAt = (start: number, end: number): string => html.slice(start, end).toLowerCase();
  const open = (): void => writer.open(tag, attributes);
  const ignore = (): void => undefined;
  const tokenizer = new Tokenizer(
    {},
    {
      ontext: (start, end) => writer.text(html.slice(start, end)),
      ontextentity: (code) => writer.text(String.fromCodePoint(code)),
      onopentagname(start, end) {
        [tag, attributes] = [nameAt(start, end), new Map()];
      },
      onattribname(start, end) {
        [attribute, value] = [nameAt(start, end), ""];
      },
      onattribdata(start, end) {
        value += html.slice(start, end);
      },
      onattribentity(code) {
        value += String.fromCodePoint(code);
      },
      onattribend: () => attributes.set(attribute, value),
      onopentagend: open,
      onselfclosingtag: open,
      onclosetag: (start, end) => writer.close(nameAt(start, end)),
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return writer.written.join("");
}

/** What separates two words is held back until the second comes, so empty elements leave no gaps. */
class TextWriter {
  readonly written: string[] = [];
  #breaks = 0;
  #gap = "";
  #bullet = "";
  /** The borders between the last word and the next cell with text. They take the place of any break. */
  #borders = "";
  /** How much was written when the present row began. */
  #rowFrom = Infinity;
  #hiddenBy: string | undefined;
  #isPreformatted = false;
  #link: { address: string; from: number } | undefined;
  /** For each open list, the number of its next item, if it has numbers. */
  readonly #lists: (number | undefined)[] = [];

  text(text: string): void {
    if (this.#hiddenBy !== undefined) return;
    for (const piece of this.#isPreformatted ? [text] : text.split(/(\s+)/)) {
      if (!this.#isPreformatted && /^\s/.test(piece)) this.#gap ||= " ";
      else if (piece !== "") this.#write(piece);
    }
  }

  open(tag: string, attributes: Map<string, string>): void {
    if (HIDDEN.has(tag)) this.#hiddenBy ??= tag;
    this.#breakFor(tag);
    if (tag === "br") this.#breaks = Math.min(2, this.#breaks + 1);
    else if (tag === "tr") this.#rowFrom = this.written.length;
    else if (tag === "td" || tag === "th") this.#borders += this.written.length > this.#rowFrom ? " |" : "";
    else if (tag === "img") this.text(attributes.get("alt") ?? "");
    else if (tag === "pre") this.#isPreformatted = true;
    else if (tag === "a") this.#link = { address: attributes.get("href")?.trim() ?? "", from: this.written.length };
    else if (tag === "ul" || tag === "ol") this.#lists.push(tag === "ol" ? 1 : undefined);
    else if (tag === "li") {
      const number = this.#lists.at(-1);
      this.#bullet = number === undefined ? "- " : `${number}. `;
      if (number !== undefined) this.#lists[this.#lists.length - 1] = number + 1;
    }
  }

  close(tag: string): void {
    if (tag === this.#hiddenBy) this.#hiddenBy = undefined;
    if (tag === "pre") this.#isPreformatted = false;
    else if (tag === "ul" || tag === "ol") this.#lists.pop();
    else if (tag === "a") this.#closeLink();
    this.#breakFor(tag);
  }

  #closeLink(): void {
    const { address = "", from = this.written.length } = this.#link ?? {};
    this.#link = undefined;
    const bare = address.replace(/^(mailto|tel):/i, "");
    if (/^(#|about:|$)/.test(address) || this.written.slice(from).join("").endsWith(bare)) return;
    this.#gap ||= " ";
    // Mail programs know these brackets as the ends of an address.
    this.#write(`<${bare}>`);
  }

  #breakFor(tag: string): void {
    this.#breaks = Math.max(this.#breaks, BREAKS.get(tag) ?? 0);
    if (tag !== "tr" && tag !== "table") return;
    [this.#borders, this.#rowFrom] = ["", Infinity];
  }

  #write(word: string): void {
    const gap = this.#borders ? `${this.#borders} ` : "\n".repeat(this.#breaks) || this.#gap;
    this.written.push((this.written.length === 0 ? "" : gap) + this.#bullet + word);
    [this.#breaks, this.#gap, this.#bullet, this.#borders] = [0, "", "", ""];
  }
}
