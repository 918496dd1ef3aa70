import { Alert, Button, Group, Loader, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { type StepTrialView, whyNotSent } from "../../../../src/core/foresight/step-trial.ts";
import type { Json, JsonObject } from "../../../../src/core/json.ts";
import { stringifyJson } from "../../../../src/core/json-text.ts";
import { isError } from "../../../../src/core/problem.ts";
import type { ActionType } from "../../../../src/core/steps/action-type.ts";
import { api } from "../../api/client.ts";
import { explainFailure } from "../../api/failures.ts";
import { FormFrame } from "../../ui/form-frame.tsx";
import { SentMail } from "../../ui/mail-view.tsx";
import { useForm } from "../../ui/use-form.ts";
import { ValueView } from "../../ui/value-view.tsx";
import { useEditing } from "../editor-context.ts";
import { usePreview } from "../preview/use-preview.ts";

interface StepTestProps {
  id: string;
  action: ActionType;
  onClose(): void;
}

/** Shows what a step would send with the preview's data, sends it when asked to, and shows the answer. */
export function StepTest({ id, action, onClose }: StepTestProps): ReactNode {
  const { definition, problems, supposed, setSupposed } = useEditing();
  const { outcome, loadError } = usePreview(definition, supposed);
  const [tested, setTested] = useState<StepTrialView>();
  const form = useForm(
    {},
    // The start is named, so that the server's times are the ones that are shown.
    () => api.testStep({ ...outcome?.request, automation: definition, at: outcome?.run?.accepted_at, step: id }),
    (answer) => {
      setTested(answer);
      if (answer.succeeded) setSupposed({ ...supposed, results: { ...supposed.results, [id]: asSupposed(answer) } });
    },
  );

  if (tested) {
    return (
      <Ending onClose={onClose}>
        <Answer tested={tested} action={action} />
      </Ending>
    );
  }
  if (outcome === undefined && loadError) return <Alert color="red">{explainFailure(loadError)}</Alert>;
  if (outcome === undefined) return <Loader size="sm" aria-label="Working out what to send" />;
  const error = problems.find(isError) ?? outcome.problems?.[0];
  const step = outcome.run?.steps.find((each) => each.id === id && each.attempts.length > 0);
  if (error || !step) {
    return (
      <Ending onClose={onClose}>
        <Alert color="yellow" title="There is nothing to send yet">
          {error ? `Correct ${error.path} first. ${error.message}` : outcome.run && whyNotSent(outcome.run, id)}
        </Alert>
      </Ending>
    );
  }
  const sending = action.describe(step.input as Json);
  const { what, fields, content } = sending;
  return (
    <FormFrame form={form} submitLabel="Send for real" onCancel={onClose}>
      <Text size="sm" style={{ overflowWrap: "anywhere" }}>
        This really sends <b>{what}</b>, once, with the preview's data. It cannot be taken back.
      </Text>
      <ValueView label="What will be sent" value={{ ...fields, ...(content.html === undefined && content) }} />
      <SentMail id={id} sending={sending} />
      <Text size="xs" c="dimmed">
        The server puts in the secrets, and an id of the test's own in place of run_preview. No other step is sent.
      </Text>
    </FormFrame>
  );
}

/** A supposed answer has no `body_error`. */
function asSupposed({ output }: StepTrialView): string {
  const { body_error: _, ...result } = output as JsonObject;
  return stringifyJson(result, 2);
}

function Answer({ tested, action }: { tested: StepTrialView; action: ActionType }): ReactNode {
  const { error, output, is_outcome_unknown } = tested;
  return (
    <>
      {error ? (
        <Alert color="red" title="The test failed">
          {error.message} {is_outcome_unknown && "It may have taken effect."}
        </Alert>
      ) : (
        <Alert color="green" title="The test was sent">
          {action.describeResult(output as Json).warning} The preview now supposes this answer, and later steps can pick
          its fields.
        </Alert>
      )}
      {output !== null && <ValueView label="Answer" value={output} />}
    </>
  );
}

function Ending({ onClose, children }: { onClose(): void; children: ReactNode }): ReactNode {
  return (
    <Stack style={{ overflowWrap: "anywhere" }}>
      {children}
      <Group justify="flex-end">
        {/* The button that had the focus is gone. */}
        <Button variant="default" autoFocus data-autofocus onClick={onClose}>
          Done
        </Button>
      </Group>
    </Stack>
  );
}
