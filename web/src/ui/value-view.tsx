import { type ReactNode, useMemo } from "react";
import { stringifyJson } from "../../../src/core/json-text.ts";
import { CopyIcon } from "./copy-icon.tsx";
import classes from "./value-view.module.css";

const JSON_TOKEN = /("(?:[^"\\]|\\.)*":?|true|false|null|-?\d[\d.e+-]*)/;
/** Colouring takes an element for each token, which is too many for a large response. */
const LONGEST_COLOURED = 20_000;

/** Any JSON value, as text that can be copied. `label` names it for a screen reader, as in "Input". */
export function ValueView({ value, label }: { value: unknown; label: string }): ReactNode {
  const text = useMemo(() => stringifyJson(value ?? null, 2), [value]);
  const content = useMemo(() => (text.length > LONGEST_COLOURED ? text : text.split(JSON_TOKEN).map(colour)), [text]);
  return (
    <div className={classes.frame}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must be able to do that. */}
      <figure className={classes.text} tabIndex={0} aria-label={label}>
        {content}
      </figure>
      <div className={classes.copy}>
        <CopyIcon text={text} label={`Copy ${label.toLowerCase()}`} />
      </div>
    </div>
  );
}

/** Splitting leaves the tokens at the odd places. */
function colour(part: string, place: number): ReactNode {
  if (place % 2 === 0 || part.endsWith(":")) return part;
  return (
    <span key={place} style={{ color: `var(--mantine-color-${part.startsWith('"') ? "teal" : "violet"}-text)` }}>
      {part}
    </span>
  );
}
