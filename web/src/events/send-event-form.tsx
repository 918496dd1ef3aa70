import { Text, TextInput } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import type { SentEvent } from "../../../src/client/events.ts";
import { api } from "../api/client.ts";
import { FormFrame } from "../ui/form-frame.tsx";
import { JsonTextarea, readJsonField } from "../ui/json-textarea.tsx";
import { useForm } from "../ui/use-form.ts";

interface SendEventProps {
  /** What the fields start with. */
  like: Partial<SentEvent>;
  onClose: () => void;
}

export function SendEventForm({ like, onClose }: SendEventProps): ReactNode {
  const navigate = useNavigate();
  // Trying again after a lost answer must not send a second event.
  const [id] = useState(() => `web_${crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36)}`);
  const initial = {
    type: String(like.type ?? ""),
    key: String(like.key ?? ""),
    data: JSON.stringify(like.data ?? {}, null, 2),
  };
  const form = useForm(initial, async ({ type, key, data }) => {
    await api.events.send({ id, type, key: key.trim() || undefined, data: readJsonField("data", data) });
    onClose();
    await navigate({ to: "/events/$id", params: { id } });
  });
  return (
    <FormFrame form={form} submitLabel="Send the event" onCancel={onClose}>
      <Text size="sm">This is a real event. It starts, wakes and cancels runs of published automations.</Text>
      <TextInput label="Type" placeholder="Such as appointment.booked" data-autofocus {...form.field("type")} />
      <TextInput
        label="Key"
        description="What it is about, such as an order's id. Without one it can only start runs."
        {...form.field("key")}
      />
      <JsonTextarea
        label="Data"
        description="JSON. A run that it starts sees it as trigger.data."
        {...form.field("data")}
      />
    </FormFrame>
  );
}
