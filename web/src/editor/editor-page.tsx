import { type ReactNode, useCallback, useMemo, useState } from "react";
import type { AutomationView } from "../../../src/contract/automations.ts";
import type { JsonObject } from "../../../src/core/json.ts";
import { useAutomation } from "../automations/use-automation.ts";
import { storageKeyOf } from "../session/draft-storage.ts";
import { useMembership, usePermission } from "../session/session.ts";
import { Loaded } from "../ui/states.tsx";
import { Canvas } from "./canvas/canvas.tsx";
import { placeOf, problemsByPlace } from "./draft/findings.ts";
import type { Selection } from "./draft/history.ts";
import type { Outlet } from "./draft/paths.ts";
import { useDraft } from "./draft/use-draft.ts";
import { useProblems } from "./draft/use-problems.ts";
import classes from "./editor.module.css";
import { type Editing, EditingContext } from "./editor-context.ts";
import { Notices } from "./notices.tsx";
import { Inspector } from "./panel/inspector.tsx";
import { PreviewPanel } from "./preview/preview-panel.tsx";
import { usePreview } from "./preview/use-preview.ts";
import { ProblemBar } from "./problem-bar.tsx";
import { ConflictDialog } from "./saving/conflict-dialog.tsx";
import { readKept } from "./saving/kept-draft.ts";
import { LeaveGuard } from "./saving/leave-guard.tsx";
import { PublishDialog } from "./saving/publish-dialog.tsx";
import { useSaving } from "./saving/use-saving.ts";
import { Shortcuts } from "./shortcuts.tsx";
import { StepPicker } from "./step-picker.tsx";
import { Toolbar, type View } from "./toolbar.tsx";
import { useEditorKeys } from "./use-editor-keys.ts";
import { useFocus } from "./use-focus.ts";
import { YamlView } from "./yaml/yaml-view.tsx";

const NOTES: Record<View, string> = {
  canvas: "Drag a dot onto a step to re-route a path. Press ? for shortcuts.",
  yaml: "Comments and spacing are not saved with the draft.",
};

export function EditorPage({ name }: { name: string }): ReactNode {
  return <Loaded query={useAutomation(name)}>{(automation) => <Editor automation={automation} />}</Loaded>;
}

function Editor({ automation }: { automation: AutomationView }): ReactNode {
  const mayEdit = usePermission("edit").allowed;
  const storageKey = storageKeyOf(useMembership(), automation.name);
  const [kept] = useState(() => (mayEdit ? readKept(storageKey) : undefined));
  const [history, commands] = useDraft(kept?.draft ?? { definition: automation.draft as JsonObject });
  const { draft, selection, revision } = history;
  const { problems: found, checked, onChecked } = useProblems(automation.name, draft.definition);
  const firstEtag = kept?.etag ?? automation.etag;
  const saving = useSaving({ automation, draft, firstEtag, storageKey, replace: commands.replace, onChecked });
  const preview = usePreview(checked);
  const { canvas, panel, yaml, focus } = useFocus();
  const [view, setView] = useState<View>("canvas");
  const [dialog, setDialog] = useState<"publish" | "shortcuts" | { addingOn: Outlet }>();

  const problems = draft.faults ?? found;
  const obstacle = draft.faults && `The YAML cannot be read at line ${draft.faults[0]?.line}. Fix it first.`;
  const canSave = mayEdit && obstacle === undefined;
  const open = (place: Selection): void => {
    commands.select(place);
    preview.setShown(false);
  };
  const closeDialog = (): void => {
    setDialog(undefined);
    focus("canvas");
  };
  const editing: Editing = {
    definition: draft.definition,
    selection,
    problems,
    problemsAt: useMemo(() => problemsByPlace(found), [found]),
    taken: preview.taken,
    readOnly: !canSave,
    commands,
    open,
    focus,
    offerSteps: useCallback((addingOn: Outlet) => setDialog({ addingOn }), []),
    showProblem(problem) {
      const isInYaml = view === "yaml" || draft.faults !== undefined;
      if (isInYaml) setView("yaml");
      if (draft.faults === undefined) open(placeOf(problem));
      focus(isInYaml ? { inYaml: problem } : { inForm: problem });
    },
  };
  const togglePreview = (): void => preview.setShown(!preview.isShown);
  useEditorKeys((action) => {
    if (action === "save" && canSave) void saving.save();
    else if (action === "preview") togglePreview();
    else if (action === "help") setDialog("shortcuts");
    else if (action === "undo" || action === "redo") commands[action]();
  });

  return (
    <EditingContext value={editing}>
      <div className={classes.editor}>
        <Toolbar
          view={view}
          history={history}
          saving={saving}
          obstacle={obstacle}
          isPreviewing={preview.isShown}
          onView={setView}
          onPreview={togglePreview}
          onPublish={() => setDialog("publish")}
          onShortcuts={() => setDialog("shortcuts")}
        />
        <Notices draft={draft} saving={saving} isRestored={kept !== undefined} isInYaml={view === "yaml"} />
        <div className={classes.workspace}>
          <div className={classes.main}>
            <div className={classes.stage}>
              {view === "canvas" ? (
                <Canvas ref={canvas} />
              ) : (
                <YamlView ref={yaml} draft={draft} problems={problems} readOnly={!mayEdit} commands={commands} />
              )}
            </div>
            <ProblemBar note={canSave || (mayEdit && view === "yaml") ? NOTES[view] : ""} />
          </div>
          <section
            ref={panel}
            className={classes.panel}
            aria-label={preview.isShown ? "Preview" : "Details"}
            onKeyDown={({ key, target }) => key === "Escape" && !isExpanded(target) && focus("canvas")}
          >
            {preview.isShown ? (
              <PreviewPanel preview={preview} isBehind={draft.faults !== undefined} />
            ) : (
              <Inspector key={`${selection} ${revision}`} />
            )}
          </section>
        </div>
      </div>
      {dialog === "publish" && <PublishDialog automation={automation} saving={saving} onClose={closeDialog} />}
      {dialog === "shortcuts" && <Shortcuts onClose={closeDialog} />}
      {typeof dialog === "object" && (
        <StepPicker
          onClose={closeDialog}
          onPick={(type) => {
            commands.insert(dialog.addingOn, type);
            preview.setShown(false);
            closeDialog();
          }}
        />
      )}
      <ConflictDialog definition={draft.definition} saving={saving} obstacle={obstacle} />
      <LeaveGuard storageKey={storageKey} isUnsaved={saving.isUnsaved} onSave={canSave ? saving.save : undefined} />
    </EditingContext>
  );
}

/** Escape closes an open list before it leaves the form. */
function isExpanded(target: EventTarget): boolean {
  return target instanceof Element && target.closest("[data-mantine-stop-propagation], [role=dialog]") !== null;
}
