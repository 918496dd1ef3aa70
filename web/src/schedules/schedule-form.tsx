import { TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useMemo, useState } from "react";
import type { ScheduleView } from "../../../src/contract/schedules.ts";
import { checkAutomation } from "../../../src/core/automation/check.ts";
import type { JsonObject } from "../../../src/core/json.ts";
import { stringifyJson } from "../../../src/core/json-text.ts";
import { MASK } from "../../../src/core/masking/credentials.ts";
import { isWithin, refuseAt } from "../../../src/core/problem.ts";
import { keyedTriggerOf, triggerForStored } from "../../../src/core/schedule/keyed.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { useDayLists } from "../calendars/use-day-lists.ts";
import { withField } from "../editor/draft/fields.ts";
import { Form } from "../forms/fields/form.tsx";
import { ScheduleFields } from "../forms/schedule/schedule-fields.tsx";
import { SURPRISE_CODES } from "../forms/schedule/surprises.tsx";
import { asObject } from "../forms/written.ts";
import { SubjectInput } from "../subjects/subject-input.tsx";
import { viewerZone } from "../time/viewer-zone.ts";
import { FormFrame } from "../ui/form-frame.tsx";
import { JsonTextarea, readJsonField } from "../ui/json-textarea.tsx";
import { notifyDone } from "../ui/notify.ts";
import { useForm } from "../ui/use-form.ts";
import { ownFieldsOf } from "./own-fields.ts";

interface ScheduleFormProps {
  name: string;
  /** The live version's. */
  trigger: JsonObject;
  /** Undefined for a new one. */
  schedule: ScheduleView | undefined;
  onClose: () => void;
}

export function ScheduleForm({ name, trigger, schedule, onClose }: ScheduleFormProps): ReactNode {
  const { defaults, sample } = useMemo(() => keyedTriggerOf(trigger), [trigger]);
  const former = (schedule?.fields ?? {}) as JsonObject;
  const [definition, setDefinition] = useState<JsonObject>(() => ({
    name,
    trigger: { timezone: viewerZone.name, ...triggerForStored(defaults, former) },
  }));
  const { dayLists } = useDayLists(definition);
  const problems = useMemo(
    () =>
      checkAutomation(definition, Date.now(), undefined, dayLists).problems.filter(
        ({ path, code }) => isWithin(path, "trigger") && !SURPRISE_CODES.includes(code),
      ),
    [definition, dayLists],
  );
  const shownData = stringifyJson(schedule?.data ?? sample ?? {}, 2);
  const form = useForm(
    { key: schedule?.key ?? "", subject: schedule?.subject ?? "", data: shownData },
    async ({ key, subject, data }) => {
      if (schedule === undefined) await assertUnused(name, key.trim());
      // The server masks credentials in what it shows, and the masks must not be stored in their place.
      const keepsData = schedule !== undefined && data === shownData;
      if (!keepsData && shownData.includes(MASK) && data.includes(MASK))
        refuseAt(
          ["data"],
          "invalid_field",
          `${MASK} hides a credential. Type it in again, or leave the data as it was.`,
        );
      const body = {
        ...ownFieldsOf(defaults, asObject(definition.trigger), former),
        subject: subject.trim() || undefined,
        data: readJsonField("data", data),
      };
      await api.setSchedule(name, schedule?.key ?? key.trim(), body, { keep_data: keepsData });
      await queryClient.invalidateQueries({ queryKey: keys.schedules(name) });
      notifyDone("The schedule is set.");
    },
    onClose,
  );
  return (
    <FormFrame form={form} submitLabel="Save" onCancel={onClose}>
      {schedule === undefined && (
        <TextInput
          label="Key"
          description="Whose schedule it is, such as a user's id."
          data-autofocus
          {...form.field("key")}
        />
      )}
      <Form
        {...{ definition, problems }}
        path={["trigger"]}
        readOnly={form.isPending}
        onChange={(path, value) => setDefinition((before) => withField(before, path, value))}
      >
        <ScheduleFields />
      </Form>
      <SubjectInput {...form.field("subject")} />
      <JsonTextarea label="Data" description="JSON. The steps see it as trigger.data." {...form.field("data")} />
    </FormFrame>
  );
}

/** Setting a schedule replaces one with the same key. */
async function assertUnused(name: string, key: string): Promise<void> {
  if (key === "") refuseAt(["key"], "invalid_field", "Fill this in.");
  const { data } = await api.listSchedules(name, { search: key, limit: 1 });
  if (data[0]?.key === key) refuseAt(["key"], "invalid_field", "This key has a schedule already. Edit that one.");
}
