import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { retryField, retryPolicy } from "../../../../src/core/steps/action.ts";
import { durationInWords, formatDuration } from "../../../../src/core/time/duration.ts";
import { plural } from "../../../../src/core/wording.ts";
import { DurationField } from "../fields/duration-field.tsx";
import { useScope, Within } from "../fields/form.tsx";
import { WholeNumberField } from "../fields/plain-fields.tsx";
import { Section } from "../fields/section.tsx";

const USUAL = retryPolicy(undefined);

export function RetryFields(): ReactNode {
  const { attempts, backoffMs } = retryPolicy(retryField.safeParse(useScope().fields.retry).data);
  return (
    <Section
      title="Timeout and retries"
      hint={`Up to ${plural(USUAL.attempts, "attempt")}`}
      names={["timeout", "retry"]}
    >
      <DurationField name="timeout" label="Timeout" description="For one whole attempt." usual="30s" />
      <Text size="xs" c="dimmed">
        {attempts === 1
          ? "A failure is never tried again."
          : `A failure that may pass, such as a lost connection, is tried again after about ${durationInWords(backoffMs)}. The wait doubles each time.`}
      </Text>
      <Within path={["retry"]}>
        <WholeNumberField name="attempts" label="Attempts in all" placeholder={String(USUAL.attempts)} />
        <DurationField name="backoff" label="First wait" usual={formatDuration(USUAL.backoffMs)} />
        <DurationField name="max_backoff" label="Longest wait" usual={formatDuration(USUAL.maxBackoffMs)} />
      </Within>
    </Section>
  );
}
