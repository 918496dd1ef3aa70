import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { DEFAULT_RETRIES, retryField, retryPolicy } from "../../../../src/core/steps/action-fields.ts";
import { durationInWords, formatDuration } from "../../../../src/core/time/duration.ts";
import { DurationField } from "../fields/duration-field.tsx";
import { useScope, Within } from "../fields/form.tsx";
import { WholeNumberField } from "../fields/plain-fields.tsx";
import { Section } from "../fields/section.tsx";

const USUAL = retryPolicy(undefined);
const PERIOD = durationInWords(DEFAULT_RETRIES.periodMs);

export function RetryFields({ aboutTimeout = "For one whole attempt." }: { aboutTimeout?: string }): ReactNode {
  const given = retryField.safeParse(useScope().fields.retry).data;
  const { attempts, backoffMs } = retryPolicy(given);
  const { maxBackoffMs } = retryPolicy({ ...given, max_backoff: undefined });
  return (
    <Section title="Timeout and retries" hint={`Tries for ${PERIOD}`} names={["timeout", "retry"]}>
      <DurationField name="timeout" label="Timeout" description={aboutTimeout} usual="30s" />
      <Text size="xs" c="dimmed">
        {attempts === 1
          ? "A failure is never tried again."
          : `A failure that may pass, such as a lost connection, is tried again after about ${durationInWords(backoffMs)}. The wait doubles each time.`}
      </Text>
      <Within path={["retry"]}>
        <WholeNumberField name="attempts" label="Attempts in all" placeholder={`As many as fit in ${PERIOD}`} />
        <DurationField name="backoff" label="First wait" usual={formatDuration(USUAL.backoffMs)} />
        <DurationField name="max_backoff" label="Longest wait" usual={formatDuration(maxBackoffMs)} />
      </Within>
    </Section>
  );
}
