import { Text, TextInput } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { AutomationView, VersionView } from "../../../src/contract/automations.ts";
import { isObject } from "../../../src/core/json.ts";
import { stringifyJson } from "../../../src/core/json-text.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { SubjectInput } from "../subjects/subject-input.tsx";
import { FormFrame } from "../ui/form-frame.tsx";
import { JsonTextarea, readJsonField } from "../ui/json-textarea.tsx";
import { notifyDone } from "../ui/notify.ts";
import { Loaded } from "../ui/states.tsx";
import { useForm } from "../ui/use-form.ts";
import { useVersion } from "./use-version.ts";

interface StartRunProps {
  automation: AutomationView;
  onCancel: () => void;
}

/** The data starts as the live version's sample, since that version is the one that runs. */
export function StartRunForm(props: StartRunProps): ReactNode {
  const live = useVersion(props.automation.name, props.automation.version);
  return <Loaded query={live}>{(loaded) => <Fields {...props} live={loaded} />}</Loaded>;
}

function Fields({ automation, live, onCancel }: StartRunProps & { live: VersionView }): ReactNode {
  const navigate = useNavigate();
  const { trigger } = live.definition;
  const sample = (isObject(trigger) ? trigger.sample : undefined) ?? {};
  const form = useForm(
    { data: stringifyJson(sample, 2), key: "", subject: "" },
    async ({ data, key, subject }) => {
      const run = await api.startRun(automation.name, {
        data: readJsonField("data", data),
        key: key.trim() || undefined,
        subject: subject.trim() || undefined,
      });
      queryClient.setQueryData(keys.run(run.id), run);
      notifyDone("The run has started.");
      return run;
    },
    ({ id }) => {
      onCancel();
      void navigate({ to: "/runs/$id", params: { id } });
    },
  );
  return (
    <FormFrame form={form} submitLabel="Start the run" onCancel={onCancel}>
      <Text size="sm">
        This is a real run of version {live.version}, so its actions are carried out.
        {automation.has_unpublished_changes && " Unpublished changes play no part in it."}
      </Text>
      <JsonTextarea label="Data" description="JSON. The steps see it as trigger.data." {...form.field("data")} />
      <TextInput
        label="Key"
        description="Optional. What the run is about, such as an order's id."
        {...form.field("key")}
      />
      <SubjectInput {...form.field("subject")} />
    </FormFrame>
  );
}
