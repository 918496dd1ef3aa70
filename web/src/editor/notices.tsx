import { Button, CloseButton } from "@mantine/core";
import {
  IconAlertTriangle,
  IconGitBranch,
  IconHistory,
  IconLock,
  IconUsers,
  type TablerIcon,
} from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { usePermission } from "../session/session.ts";
import { commentsOf, type Draft } from "./draft/draft.ts";
import classes from "./editor.module.css";
import { useEditing } from "./editor-context.ts";
import { rivalInWords } from "./saving/conflict-dialog.tsx";
import { type OtherDraft, OtherDraftDialog } from "./saving/other-draft.tsx";
import type { Saving } from "./saving/use-saving.ts";

interface NoticesProps {
  draft: Draft;
  saving: Saving;
  /** The editor began with unsaved work that the browser had kept. */
  isRestored: boolean;
  others: OtherDraft[];
  isInYaml: boolean;
  /** Set if it is deployed from a file. */
  origin: string | undefined;
  /** Set if the live version has moved on since the draft began. */
  movedOn: string | undefined;
  onCompareWithLive(): void;
}

/** What stands between the draft and the server, above the canvas. */
export function Notices({
  draft,
  saving,
  isRestored,
  others,
  isInYaml,
  origin,
  movedOn,
  onCompareWithLive,
}: NoticesProps): ReactNode {
  const { commands, showProblem } = useEditing();
  const { reason } = usePermission("edit");
  const [tellsOfRestoring, setTellsOfRestoring] = useState(isRestored);
  if (tellsOfRestoring && !saving.isUnsaved) setTellsOfRestoring(false);
  const [comparing, setComparing] = useState<Draft>();
  const compared = others.find((other) => other.draft === comparing);
  const fault = isInYaml ? undefined : draft.faults?.[0];
  const action = (label: string, onClick: () => void): ReactNode => (
    <Button size="compact-xs" variant="default" onClick={onClick}>
      {label}
    </Button>
  );
  return (
    <>
      {reason && <Notice color="gray" icon={IconLock} text={`You can look at this draft and preview it. ${reason}`} />}
      {origin && <Notice color="blue" icon={IconGitBranch} text={origin} />}
      {tellsOfRestoring && (
        <Notice color="blue" icon={IconHistory} text="These are your unsaved changes from last time.">
          {action("Discard them", saving.revert)}
          <CloseButton size="sm" aria-label="Dismiss" onClick={() => setTellsOfRestoring(false)} />
        </Notice>
      )}
      {saving.rival && (
        <Notice color="yellow" icon={IconUsers} text={rivalInWords(saving.rival)}>
          {action("Compare", () => saving.setComparing(true))}
        </Notice>
      )}
      {others.map((other, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a notice holds no state.
        <Notice key={place} color="yellow" icon={IconHistory} text={other.notice}>
          {action("Compare or bring back", () => setComparing(other.draft))}
          <CloseButton size="sm" aria-label="Dismiss" onClick={other.onDismiss} />
        </Notice>
      ))}
      {compared && <OtherDraftDialog other={compared} shown={draft} onClose={() => setComparing(undefined)} />}
      {movedOn && (
        <Notice color="yellow" icon={IconGitBranch} text={movedOn}>
          {action("See what changed", onCompareWithLive)}
        </Notice>
      )}
      {fault && (
        <Notice
          color="red"
          icon={IconAlertTriangle}
          text={`The YAML cannot be read at line ${fault.line}. This is the flow as it was before, and it is locked meanwhile.`}
        >
          {action("Fix the YAML", () => showProblem(fault))}
          {action("Go back to this flow", () =>
            commands.replace({ definition: draft.definition, commented: commentsOf(draft) }),
          )}
        </Notice>
      )}
    </>
  );
}

interface NoticeProps {
  color: string;
  icon: TablerIcon;
  text: string;
  children?: ReactNode;
}

function Notice({ color, icon: Picture, text, children }: NoticeProps): ReactNode {
  return (
    <div className={classes.notice} style={{ background: `var(--mantine-color-${color}-light)` }}>
      <Picture size={16} color={`var(--mantine-color-${color}-text)`} />
      <span role="status">{text}</span>
      {children}
    </div>
  );
}
