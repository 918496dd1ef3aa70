import { Button, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { BULK_WORDS, type BulkAction, bulkNoun, refusalsInWords, runsHandled } from "../../../../src/contract/words.ts";
import { parseTimestamp } from "../../../../src/core/time/timestamp.ts";
import { plural } from "../../../../src/core/wording.ts";
import { api } from "../../api/client.ts";
import { keys } from "../../api/keys.ts";
import { queryClient } from "../../api/query-client.ts";
import { Notice } from "../../forms/fields/notice.tsx";
import type { SearchText } from "../../search-text.ts";
import { Time } from "../../time/time.tsx";
import { Facts } from "../../ui/facts.tsx";
import { FormFrame } from "../../ui/form-frame.tsx";
import { Loaded } from "../../ui/states.tsx";
import { useForm } from "../../ui/use-form.ts";

export type BulkFilter = SearchText<"automation" | "status" | "key" | "subject" | "parent" | "search" | "from" | "to">;

const CONSEQUENCES: Record<BulkAction, string> = {
  cancel:
    "No further step of theirs starts. Until its deadline, each can be retried from where it stopped. Runs that come after this count are left alone.",
  retry:
    "Each goes on from where it stopped, and its actions are carried out. Replaced runs are left out, and those that change after this count.",
  wake: "Each goes on now, even outside its delay's window, and its actions are carried out. Runs that wait for an event are not counted, and those that change after this count are left alone.",
  upgrade:
    "Each moves to the live version of its automation, and keeps its step and its wake time. No finished step runs again. A failed run stays failed until you retry it.",
};

interface BulkFormProps {
  action: BulkAction;
  filter: BulkFilter;
  onClose: () => void;
}

/** Counts first, and asks. */
export function BulkForm({ action, filter, onClose }: BulkFormProps): ReactNode {
  const { verb } = BULK_WORDS[action];
  const noun = bulkNoun(action, filter.status);
  const plan = useQuery({
    queryKey: [...keys.bulkPlans, action, filter],
    queryFn: () => api.startBulkJob({ action, filter, dry_run: true }),
    gcTime: 0,
    // What the person confirms must be the count that they read.
    staleTime: "static",
  });
  const form = useForm(
    {},
    async () => {
      const snapshot = plan.data?.snapshot ?? undefined;
      // One count gives one job, however often it is confirmed after a lost answer.
      await api.startBulkJob({ action, filter, snapshot }, { idempotencyKey: snapshot });
      await queryClient.invalidateQueries({ queryKey: keys.bulkJobs });
    },
    onClose,
  );
  const facts = <FilterFacts filter={filter} />;
  return (
    <Loaded query={plan}>
      {({ total, ...job }) =>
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
            submitLabel={`${verb} ${plural(total - runsHandled({ total, ...job }), "run")}`}
            color={action === "cancel" ? "red" : undefined}
            onCancel={onClose}
          >
            <Text size="sm">
              <b>{plural(total, noun)}</b> {total === 1 ? "matches" : "match"} these filters.
            </Text>
            {facts}
            <Text size="sm">{CONSEQUENCES[action]}</Text>
            {refusalsInWords(job).map((refusal) => (
              <Notice key={refusal} tone="warning">
                {refusal}
              </Notice>
            ))}
          </FormFrame>
        )
      }
    </Loaded>
  );
}

function FilterFacts({ filter }: { filter: BulkFilter }): ReactNode {
  const {
    automation = "Any",
    status = "Any",
    key = null,
    subject = null,
    parent = null,
    search = null,
    from,
    to,
  } = filter;
  return (
    <Facts
      facts={{
        Automation: automation,
        Status: status.replaceAll(",", ", "),
        Key: key,
        Subject: subject,
        "Started by": parent,
        Search: search,
        "Accepted from": from ? <Time at={parseTimestamp(from)} relative="none" /> : null,
        "Accepted before": to ? <Time at={parseTimestamp(to)} relative="none" /> : null,
      }}
    />
  );
}
