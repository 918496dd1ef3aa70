import { SimpleGrid, Stack, TextInput } from "@mantine/core";
import { type ReactNode, useRef } from "react";
import { postInWords } from "../../../../src/contract/post-words.ts";
import type { SourceView } from "../../../../src/contract/sources.ts";
import { api } from "../../api/client.ts";
import { keys } from "../../api/keys.ts";
import { queryClient } from "../../api/query-client.ts";
import { FormFrame } from "../../ui/form-frame.tsx";
import { notifyDone, notifyFailure } from "../../ui/notify.ts";
import { useForm } from "../../ui/use-form.ts";
import type { ItemFormProps } from "../named-list.tsx";
import { HandshakeFields } from "./handshake-fields.tsx";
import { KeptPosts } from "./kept-posts.tsx";
import { MappingFields } from "./mapping-fields.tsx";
import { SenderFields } from "./sender-fields.tsx";
import { definitionOfSource, valuesOfSource } from "./source-values.ts";

export function SourceForm({ item, save, onClose }: ItemFormProps<SourceView>): ReactNode {
  const fields = useRef<HTMLDivElement>(null);
  const postToTake = useRef<string>(undefined);
  const form = useForm(
    valuesOfSource(item),
    async (values) => {
      const post = postToTake.current;
      postToTake.current = undefined;
      await save(values.name, (name, guard) => api.saveSource(name, definitionOfSource(values), guard));
      if (post) await takeAgain(values.name, post);
    },
    onClose,
  );
  const saveAndTake = (id: string): void => {
    if (form.isPending) return;
    postToTake.current = id;
    fields.current?.closest("form")?.requestSubmit();
  };
  return (
    <FormFrame form={form} submitLabel="Save" onCancel={onClose}>
      <SimpleGrid cols={{ base: 1, md: item ? 2 : 1 }} spacing="lg" ref={fields}>
        <Stack>
          {!item && <TextInput label="Name" placeholder="Such as bookings" data-autofocus {...form.field("name")} />}
          <SenderFields form={form} />
          <MappingFields form={form} />
          <HandshakeFields form={form} />
        </Stack>
        {item && <KeptPosts source={item.name} values={form.values} onTake={saveAndTake} />}
      </SimpleGrid>
    </FormFrame>
  );
}

/** The source is saved by now, so the form closes whatever becomes of the post. */
async function takeAgain(source: string, id: string): Promise<void> {
  try {
    notifyDone(postInWords(await api.takePost(source, id)));
    await queryClient.invalidateQueries({ queryKey: keys.posts(source) });
  } catch (error) {
    notifyFailure("The source is saved, but the post was not taken", error);
  }
}
