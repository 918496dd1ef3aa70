import { Code, Group, TextInput } from "@mantine/core";
import { IconMailOff } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { TopicView } from "../../../../src/contract/topics.ts";
import { capInWords } from "../../../../src/contract/words.ts";
import { api } from "../../api/client.ts";
import { keys } from "../../api/keys.ts";
import { DurationInput } from "../../forms/fields/duration-field.tsx";
import { type Column, Remark } from "../../ui/data-table.tsx";
import { FormFrame } from "../../ui/form-frame.tsx";
import { TextLink } from "../../ui/link.tsx";
import { useForm } from "../../ui/use-form.ts";
import { type ItemFormProps, NamedList } from "../named-list.tsx";

const COLUMNS: Column<TopicView>[] = [
  {
    title: "Topic",
    cell: ({ name, title }) => (
      <>
        <b>{name}</b>
        <Remark>{title}</Remark>
      </>
    ),
  },
  { title: "Cap for each address", cell: ({ cap }) => capInWords(cap) },
  {
    title: "Opt-outs",
    width: "7rem",
    isTitleHidden: true,
    cell: ({ name }) => (
      <TextLink to="/settings/topics/$name" params={{ name }} aria-label={`Opt-outs of ${name}`}>
        Opt-outs
      </TextLink>
    ),
  },
];

export function TopicsPage(): ReactNode {
  return (
    <NamedList
      noun="topic"
      title="Topics"
      description="Kinds of message that people can opt out of, and how many of them one address may get."
      icon={IconMailOff}
      whenEmpty={
        <>
          Give a mail or an SMS a topic, and it goes to nobody who has opted out. Its text can link to{" "}
          <Code>{"{{ unsubscribe_url }}"}</Code>.
        </>
      }
      whenDeleted="Its opt-outs are kept, and hold again for a new topic with this name."
      queryKey={keys.topics}
      list={(page) => api.listTopics(page)}
      remove={(name) => api.deleteTopic(name)}
      columns={COLUMNS}
      Form={TopicForm}
    />
  );
}

function TopicForm({ item, save, onClose }: ItemFormProps<TopicView>): ReactNode {
  const form = useForm(
    {
      name: item?.name ?? "",
      title: item?.title ?? "",
      "cap.limit": String(item?.cap?.limit ?? ""),
      "cap.per": item?.cap?.per ?? "7d",
    },
    ({ name, title, "cap.limit": limit, "cap.per": per }) => {
      const cap = limit.trim() === "" ? null : { limit, per };
      return save(name, (checked, guard) => api.setTopic(checked, { title: title || undefined, cap }, guard));
    },
    onClose,
  );
  const per = form.field("cap.per");
  return (
    <FormFrame form={form} submitLabel="Save" onCancel={onClose}>
      {!item && <TextInput label="Name" placeholder="Such as marketing" data-autofocus {...form.field("name")} />}
      <TextInput
        label="Title"
        description="Recipients see it on the unsubscribe page."
        placeholder="Such as News and offers"
        data-autofocus
        {...form.field("title")}
      />
      <Group grow align="flex-start">
        <TextInput
          label="Most messages to one address"
          placeholder="No cap"
          inputMode="numeric"
          {...form.field("cap.limit")}
        />
        <DurationInput
          label="Within any"
          usual="d"
          value={per.value || undefined}
          error={per.error}
          onChange={(value) => per.onChange(String(value ?? ""))}
        />
      </Group>
    </FormFrame>
  );
}
