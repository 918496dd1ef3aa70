import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { type ReactNode, type Ref, useEffect, useImperativeHandle, useLayoutEffect, useMemo, useRef } from "react";
import type { Problem } from "../../../../src/core/problem.ts";
import { type Position, readDocument } from "../../../../src/document/read.ts";
import { toYaml } from "../../../../src/document/write.ts";
import { type Draft, writtenOf } from "../draft/draft.ts";
import type { Commands } from "../draft/use-draft.ts";
import { LOOK } from "./look.ts";
import { changeBetween, markOf, offsetOf } from "./marks.ts";

export interface YamlHandle {
  focus(): void;
  /** Puts the cursor where the problem is. */
  show(problem: Problem & Partial<Position>): void;
}

interface YamlViewProps {
  ref: Ref<YamlHandle>;
  draft: Draft;
  problems: Problem[];
  readOnly: boolean;
  commands: Commands;
}

const MARK_DELAY_MS = 150;
const lock = new Compartment();

export function YamlView({ ref, draft, problems, readOnly, commands }: YamlViewProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const text = useMemo(() => draft.text ?? writtenOf(draft).yaml ?? toYaml(draft.definition), [draft]);

  useLayoutEffect(() => {
    const view = new EditorView({ parent: parent.current as HTMLElement, extensions: extensionsFor(commands) });
    editor.current = view;
    return () => view.destroy();
  }, [commands]);

  useLayoutEffect(() => {
    const view = editor.current as EditorView;
    const shown = view.state.doc.toString();
    if (shown === text) return;
    const changes = changeBetween(shown, text);
    // With the focus here, this is an undo or a redo, which should show what it changed.
    const cursor = view.hasFocus && {
      selection: { anchor: changes.from + changes.insert.length },
      scrollIntoView: true,
    };
    view.dispatch({ changes, annotations: Transaction.remote.of(true), ...cursor });
  }, [text]);

  useEffect(
    () => editor.current?.dispatch({ effects: lock.reconfigure(EditorState.readOnly.of(readOnly)) }),
    [readOnly],
  );

  useEffect(() => {
    const timer = setTimeout(() => {
      const view = editor.current as EditorView;
      const marks = placed(text, problems).map((problem) => markOf(view.state.doc, problem));
      view.dispatch(setDiagnostics(view.state, marks));
    }, MARK_DELAY_MS);
    return () => clearTimeout(timer);
  }, [text, problems]);

  useImperativeHandle(ref, () => ({
    focus: () => editor.current?.focus(),
    show(problem) {
      const view = editor.current as EditorView;
      const anchor = offsetOf(view.state.doc, placed(text, [problem])[0] as Position);
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      view.focus();
    },
  }));

  return <div ref={parent} style={{ position: "absolute", inset: 0 }} />;
}

/** A fault in the text comes with its position. A problem in the definition has only its path. */
function placed(text: string, problems: Problem[]): (Problem & Position)[] {
  if (problems.length === 0) return [];
  const { locate } = readDocument(text);
  return problems.map((problem) => ({ ...locate(problem), ...problem }));
}

function extensionsFor(commands: Commands): Extension {
  const doing = (command: () => void) => (): boolean => {
    command();
    return true;
  };
  return [
    lineNumbers(),
    lintGutter(),
    highlightActiveLine(),
    yaml(),
    LOOK,
    lock.of([]),
    EditorView.contentAttributes.of({ "aria-label": "YAML", tabindex: "0" }),
    // One history serves the text, the canvas and the forms.
    keymap.of([
      { key: "Mod-z", run: doing(commands.undo) },
      { key: "Mod-Shift-z", run: doing(commands.redo) },
      { key: "Mod-y", run: doing(commands.redo) },
      indentWithTab,
      // Mod-Enter is the preview's.
      ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
    ]),
    EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      const isTyped = docChanged && !transactions.some((each) => each.annotation(Transaction.remote));
      if (isTyped) commands.setText(state.doc.toString());
    }),
  ];
}
