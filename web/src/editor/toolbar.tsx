import { ActionIcon, Button, Divider, Group, SegmentedControl, Text, Tooltip } from "@mantine/core";
import {
  IconAdjustments,
  IconArrowBackUp,
  IconArrowForwardUp,
  IconEye,
  IconKeyboard,
  type TablerIcon,
} from "@tabler/icons-react";
import type { ReactNode } from "react";
import { PermittedButton } from "../session/permitted-button.tsx";
import type { History } from "./draft/history.ts";
import classes from "./editor.module.css";
import { useEditing } from "./editor-context.ts";
import type { Saving } from "./saving/use-saving.ts";

export type View = "canvas" | "yaml";

const VIEWS: { value: View; label: string }[] = [
  { value: "canvas", label: "Canvas" },
  { value: "yaml", label: "YAML" },
];

interface ToolbarProps {
  view: View;
  history: History;
  saving: Saving;
  /** Why the draft can be neither saved nor published now. */
  obstacle: string | undefined;
  isPreviewing: boolean;
  onView(view: View): void;
  onPreview(): void;
  onPublish(): void;
  onShortcuts(): void;
}

export function Toolbar({ view, history, saving, obstacle, isPreviewing, ...on }: ToolbarProps): ReactNode {
  const { selection, commands, open } = useEditing();
  const isInSettings = selection === "settings" && !isPreviewing;
  return (
    <div className={classes.toolbar}>
      <Group gap={4} wrap="nowrap">
        <SegmentedControl size="xs" mr={8} aria-label="View" data={VIEWS} value={view} onChange={on.onView} />
        <Tool label="Undo" icon={IconArrowBackUp} disabled={history.past.length === 0} onClick={commands.undo} />
        <Tool label="Redo" icon={IconArrowForwardUp} disabled={history.future.length === 0} onClick={commands.redo} />
        <Tool label="Keyboard shortcuts" icon={IconKeyboard} onClick={on.onShortcuts} />
        <Divider orientation="vertical" m={4} />
        <Button
          size="xs"
          variant={isInSettings ? "light" : "subtle"}
          color={isInSettings ? undefined : "gray"}
          leftSection={<IconAdjustments size={16} />}
          aria-pressed={isInSettings}
          onClick={() => open(isInSettings ? "trigger" : "settings")}
        >
          Settings
        </Button>
      </Group>
      <Group gap={8} wrap="nowrap" ml="auto">
        <Text size="xs" c="dimmed" mr={4} role="status" className={classes.status} data-unsaved={saving.isUnsaved}>
          {saving.isUnsaved ? "Unsaved changes" : "Draft saved"}
        </Text>
        <PermittedButton
          permission="edit"
          size="xs"
          variant="default"
          disabledReason={obstacle}
          loading={saving.isBusy}
          onClick={saving.save}
        >
          Save
        </PermittedButton>
        <Button
          size="xs"
          variant={isPreviewing ? "light" : "default"}
          leftSection={<IconEye size={16} />}
          aria-pressed={isPreviewing}
          onClick={on.onPreview}
        >
          Preview
        </Button>
        <PermittedButton permission="edit" size="xs" disabledReason={obstacle} onClick={on.onPublish}>
          Publish
        </PermittedButton>
      </Group>
    </div>
  );
}

interface ToolProps {
  label: string;
  icon: TablerIcon;
  disabled?: boolean;
  onClick(): void;
}

function Tool({ label, icon: Picture, ...button }: ToolProps): ReactNode {
  return (
    <Tooltip label={label}>
      <ActionIcon variant="subtle" color="gray" size={30} className={classes.tool} aria-label={label} {...button}>
        <Picture size={18} stroke={1.8} />
      </ActionIcon>
    </Tooltip>
  );
}
