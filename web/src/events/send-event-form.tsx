import { Text, TextInput } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { ReceiptView, SentEvent } from "../../../src/contract/events.ts";
import { stringifyJson } from "../../../src/core/json-text.ts";
import { formatInstant } from "../../../src/core/time/timestamp.ts";
import { api } from "../api/client.ts";
import { SubjectInput } from "../subjects/subject-input.tsx";
import { readLocalTime } from "../time/local-time.ts";
import { viewerZone } from "../time/viewer-zone.ts";
import { FormFrame } from "../ui/form-frame.tsx";
import { JsonTextarea, readJsonField } from "../ui/json-textarea.tsx";
import { notifyDone } from "../ui/notify.ts";
import { useForm } from "../ui/use-form.ts";

interface SendEventProps {
  /** What the fields start with. */
  like: Partial<SentEvent>;
  onClose: () => void;
}

export function SendEventForm({ like, onClose }: SendEventProps): ReactNode {
  const navigate = useNavigate();
  const initial = {
    type: String(like.type ?? ""),
    key: String(like.key ?? ""),
    subject: String(like.subject ?? ""),
    occurred_at: "",
    data: stringifyJson(like.data ?? {}, 2),
  };
  const form = useForm(
    initial,
    async ({ type, key, subject, occurred_at: typed, data }) => {
      const occurred_at = formatInstant(readLocalTime(typed, viewerZone)?.instant ?? null);
      const event = {
        type,
        key: key.trim() || undefined,
        subject: subject.trim() || undefined,
        occurred_at,
        data: readJsonField("data", data),
      };
      const receipt = (await api.sendEvents(event)) as ReceiptView;
      notifyDone("The event was sent.");
      return receipt;
    },
    ({ id }) => {
      onClose();
      return navigate({ to: "/events/$id", params: { id } });
    },
  );
  return (
    <FormFrame form={form} submitLabel="Send the event" onCancel={onClose}>
      <Text size="sm">This is a real event. It starts, wakes and cancels runs of published automations.</Text>
      <TextInput label="Type" placeholder="Such as appointment.booked" data-autofocus {...form.field("type")} />
      <TextInput
        label="Key"
        description="What it is about, such as an order's id. Without one it can only start runs."
        {...form.field("key")}
      />
      <SubjectInput {...form.field("subject")} />
      <TextInput
        label={`Occurred at (${viewerZone.name})`}
        description="Optional. It puts the event in order among others of its key that say when they occurred."
        type="datetime-local"
        step={1}
        max="9999-01-01T00:00"
        {...form.field("occurred_at")}
      />
      <JsonTextarea
        label="Data"
        description="JSON. A run that it starts sees it as trigger.data."
        {...form.field("data")}
      />
    </FormFrame>
  );
}
