import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const color = (name: string): string => `var(--mantine-color-${name})`;

/** Every colour is a variable of the theme, so one look serves light and dark. */
export const LOOK: Extension = [
  EditorView.theme({
    "&": { height: "100%", fontSize: "13px", background: color("body"), color: color("text") },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mantine-font-family-monospace)", lineHeight: "1.65" },
    ".cm-content": { padding: "12px 0", caretColor: color("text") },
    ".cm-gutters": { background: color("body"), color: color("dimmed"), border: "none", paddingLeft: "6px" },
    ".cm-activeLine": { background: "transparent" },
    "&.cm-focused .cm-activeLine": { background: `color-mix(in srgb, ${color("dusk-5")} 8%, transparent)` },
    ".cm-tooltip": {
      maxWidth: "480px",
      overflow: "hidden",
      border: `1px solid ${color("default-border")}`,
      borderRadius: "6px",
      background: color("body"),
    },
    ".cm-diagnostic": { padding: "6px 10px", fontFamily: "var(--mantine-font-family)" },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: color("dusk-text") },
      { tag: tags.string, color: color("teal-text") },
      { tag: tags.comment, color: color("dimmed"), fontStyle: "italic" },
      { tag: [tags.punctuation, tags.meta], color: color("dimmed") },
    ]),
  ),
];
