import { Button, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { BULK_WORDS, type BulkAction } from "../../../../src/contract/words.ts";
import { plural } from "../../../../src/core/wording.ts";
import { api } from "../../api/client.ts";
import { keys } from "../../api/keys.ts";
import { queryClient } from "../../api/query-client.ts";
import type { SearchText } from "../../search-text.ts";
import { Facts } from "../../ui/facts.tsx";
import { FormFrame } from "../../ui/form-frame.tsx";
import { Loaded } from "../../ui/states.tsx";
import { useForm } from "../../ui/use-form.ts";

export type BulkFilter = SearchText<"automation" | "status" | "key">;

const CONSEQUENCES: Record<BulkAction, string> = {
  cancel: "No further step of theirs starts. Until its deadline, each can be retried from where it stopped.",
  retry: "Each goes on from where it stopped, and its actions are carried out. Replaced runs are left out.",
  wake: "Each goes on now, and its actions are carried out. Those that wait for an event are left alone.",
};

interface BulkFormProps {
  action: BulkAction;
  filter: BulkFilter;
  onStart: (jobId: string) => void;
  onClose: () => void;
}

/** Counts first, and asks. */
export function BulkForm({ action, filter, onStart, onClose }: BulkFormProps): ReactNode {
  const { verb, noun } = BULK_WORDS[action];
  const plan = useQuery({
    queryKey: [...keys.bulkPlans, action, filter],
    queryFn: () => api.bulk.start({ action, filter, dry_run: true }),
    gcTime: 0,
  });
  const form = useForm({}, async () => {
    onStart((await api.bulk.start({ action, filter })).id as string);
    await queryClient.invalidateQueries({ queryKey: keys.bulkJobs });
    onClose();
  });
  const { automation = "Any", status = "Any", key = "Any" } = filter;
  const facts = <Facts facts={{ Automation: automation, Status: status.replaceAll(",", ", "), Key: key }} />;
  return (
    <Loaded query={plan}>
      {({ total }) =>
        total === 0 ? (
          <Stack>
            <Text size="sm">No {noun} matches these filters.</Text>
            {facts}
            <Button variant="default" ml="auto" onClick={onClose}>
              Go back
            </Button>
          </Stack>
        ) : (
          <FormFrame
            form={form}
            submitLabel={`${verb} ${plural(total, "run")}`}
            color={action === "cancel" ? "red" : undefined}
            onCancel={onClose}
          >
            <Text size="sm">
              <b>{plural(total, noun)}</b> {total === 1 ? "matches" : "match"} these filters.
            </Text>
            {facts}
            <Text size="sm">{CONSEQUENCES[action]}</Text>
          </FormFrame>
        )
      }
    </Loaded>
  );
}
