import { CloseButton, Stack, Text } from "@mantine/core";
import { IconEye } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { explainFailure } from "../../api/failures.ts";
import { useEditing } from "../editor-context.ts";
import { SidePanel } from "../panel/side-panel.tsx";
import { ProblemList } from "../problem-list.tsx";
import { calledIndexOf, isAboutSuppositions } from "./suppose.ts";
import { SuppositionsForm } from "./suppositions-form.tsx";
import { Timeline } from "./timeline.tsx";
import type { Previewing } from "./use-preview.ts";

interface PreviewPanelProps {
  preview: Previewing;
  /** The YAML has been edited since, and cannot be read. */
  isBehind: boolean;
}

export function PreviewPanel({ preview, isBehind }: PreviewPanelProps): ReactNode {
  const { showProblem } = useEditing();
  const { outcome, zone, setShown, called, loadError } = preview;
  const refused = outcome?.problems ?? [];
  const ofDraft = refused.filter((problem) => !isAboutSuppositions(problem) && calledIndexOf(problem) === undefined);
  const ofCalled = refused.find((problem) => calledIndexOf(problem) !== undefined);
  const obstacle = ofCalled
    ? `The live version of ${called[calledIndexOf(ofCalled) as number]?.name} cannot run. ${ofCalled.message}`
    : "Correct the field above to see the run.";
  return (
    <SidePanel
      look={{ icon: IconEye, color: "green" }}
      title="Preview"
      subtitle={
        isBehind ? "Of the draft as it was before the YAML broke." : "On a simulated clock. Nothing is sent or stored."
      }
      action={<CloseButton aria-label="Close the preview" onClick={() => setShown(false)} />}
    >
      <Stack>
        <SuppositionsForm preview={preview} problems={refused.filter(isAboutSuppositions)} />
        {outcome === undefined && (
          <Text size="sm" c="dimmed" role="status">
            {loadError
              ? `The automations that it calls could not be loaded. ${explainFailure(loadError)}`
              : "Loading the automations that it calls…"}
          </Text>
        )}
        {outcome?.run && <Timeline run={outcome.run} preview={{ zone, called, runs: outcome.run.children }} />}
        {refused.length > 0 && (
          <Text size="sm" c="dimmed">
            {ofDraft.length > 0 ? "The draft has errors, so it cannot run yet." : obstacle}
          </Text>
        )}
        {ofDraft.length > 0 && <ProblemList problems={ofDraft} onShow={showProblem} isFramed />}
      </Stack>
    </SidePanel>
  );
}
