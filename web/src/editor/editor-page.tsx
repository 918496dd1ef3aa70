import { type ReactNode, useCallback, useMemo, useState } from "react";
import type { AutomationView } from "../../../src/contract/automations.ts";
import { originInWords } from "../automations/states.ts";
import { useAutomation } from "../automations/use-automation.ts";
import { savedDraftOf } from "../automations/written.ts";
import { isPending, PendingContext } from "../forms/fields/pending.ts";
import { usePermission } from "../session/session.ts";
import { Loaded } from "../ui/states.tsx";
import { Canvas } from "./canvas/canvas.tsx";
import { draftFrom, writtenOf } from "./draft/draft.ts";
import { obstacleTo, placeOf, problemsByPlace } from "./draft/findings.ts";
import type { Selection } from "./draft/history.ts";
import { strandsStart } from "./draft/moves.ts";
import type { Outlet } from "./draft/paths.ts";
import { useDraft } from "./draft/use-draft.ts";
import { useProblems } from "./draft/use-problems.ts";
import classes from "./editor.module.css";
import { type Editing, EditingContext } from "./editor-context.ts";
import { NewStartDialog } from "./new-start-dialog.tsx";
import { Notices } from "./notices.tsx";
import { Inspector } from "./panel/inspector.tsx";
import { PreviewPanel } from "./preview/preview-panel.tsx";
import { usePreview } from "./preview/use-preview.ts";
import { ProblemBar } from "./problem-bar.tsx";
import { ConflictDialog } from "./saving/conflict-dialog.tsx";
import { LeaveGuard } from "./saving/leave-guard.tsx";
import { MovedOnDialog, movedOnInWords } from "./saving/moved-on-dialog.tsx";
import { PublishDialog } from "./saving/publish-dialog.tsx";
import { useKeptDrafts } from "./saving/use-kept-drafts.ts";
import { useSaving } from "./saving/use-saving.ts";
import { Shortcuts } from "./shortcuts.tsx";
import { StepPicker } from "./step-picker.tsx";
import { Toolbar, type View } from "./toolbar.tsx";
import { useEditorKeys } from "./use-editor-keys.ts";
import { useFocus } from "./use-focus.ts";
import { YamlView } from "./yaml/yaml-view.tsx";

const NOTES: Record<View, string> = {
  canvas: "Drag a step onto a path to move it, or a dot onto a step to re-route. Press ? for shortcuts.",
  yaml: "Comments are saved with the draft.",
};

export function EditorPage({ name }: { name: string }): ReactNode {
  return <Loaded query={useAutomation(name)}>{(automation) => <Editor automation={automation} />}</Loaded>;
}

function Editor({ automation }: { automation: AutomationView }): ReactNode {
  const mayEdit = usePermission("edit").allowed;
  const { storageKey, resumed, offered } = useKeptDrafts(automation);
  const [history, commands] = useDraft(resumed ?? draftFrom(savedDraftOf(automation)));
  const { draft, selection, revision } = history;
  const { problems: found, checked, onChecked } = useProblems(automation.name, draft);
  const preview = usePreview(checked);
  const { canvas, panel, yaml, focus } = useFocus();
  const [view, setView] = useState<View>("canvas");
  const [dialog, setDialog] = useState<"publish" | "moved on" | "shortcuts" | "new start" | { addingOn: Outlet }>();
  const saving = useSaving({ automation, draft, commands, storageKey, isPinned: dialog === "publish", onChecked });

  const problems = draft.faults ?? found;
  const obstacle = obstacleTo(draft);
  const pending = useMemo(() => ({ all: draft.pending ?? [], set: commands.setPending }), [draft.pending, commands]);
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
    supposed: preview.supposed,
    setSupposed: preview.setSupposed,
    readOnly: !mayEdit || draft.faults !== undefined,
    commands,
    open,
    focus,
    offerSteps: useCallback((addingOn: Outlet) => setDialog({ addingOn }), []),
    removeStep: (index) => (strandsStart(draft.definition, index) ? setDialog("new start") : commands.remove(index)),
    showProblem(problem) {
      const isInYaml = (view === "yaml" && !isPending(problem)) || draft.faults !== undefined;
      if (isInYaml) setView("yaml");
      if (draft.faults === undefined) open(placeOf(problem));
      focus(isInYaml ? { inYaml: problem } : { inForm: problem });
    },
  };
  const togglePreview = (): void => preview.setShown(!preview.isShown);
  useEditorKeys((action) => {
    if (action === "save" && canSave) void saving.save();
    else if (action === "save" && obstacle && problems[0]) editing.showProblem(problems[0]);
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
        <Notices
          draft={draft}
          saving={saving}
          isRestored={resumed !== undefined}
          others={saving.replaced ? [saving.replaced, ...offered] : offered}
          isInYaml={view === "yaml"}
          origin={originInWords(automation)}
          movedOn={movedOnInWords(automation)}
          onCompareWithLive={() => setDialog("moved on")}
        />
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
              <PendingContext value={pending}>
                <Inspector key={`${selection} ${revision}`} />
              </PendingContext>
            )}
          </section>
        </div>
      </div>
      {dialog === "publish" && (
        <PublishDialog automation={automation} written={writtenOf(draft)} saving={saving} onClose={closeDialog} />
      )}
      {dialog === "moved on" && (
        <MovedOnDialog automation={automation} written={writtenOf(draft)} saving={saving} onClose={closeDialog} />
      )}
      {dialog === "new start" && <NewStartDialog onClose={closeDialog} />}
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
      <ConflictDialog draft={draft} saving={saving} obstacle={obstacle} />
      <LeaveGuard storageKey={storageKey} isUnsaved={saving.isUnsaved} onSave={canSave ? saving.save : undefined} />
    </EditingContext>
  );
}

/** Escape closes an open list before it leaves the form. */
function isExpanded(target: EventTarget): boolean {
  return target instanceof Element && target.closest("[data-mantine-stop-propagation], [role=dialog]") !== null;
}
