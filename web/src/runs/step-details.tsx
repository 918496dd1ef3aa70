import { Box, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Json } from "../../../src/core/json.ts";
import { isObject } from "../../../src/core/json.ts";
import { formatCount } from "../../../src/core/limits.ts";
import { answerInWords, linkInWords } from "../../../src/core/links/wording.ts";
import type { StepView } from "../../../src/core/run/view.ts";
import { findStepType } from "../../../src/core/steps/step-types.ts";
import { plural } from "../../../src/core/wording.ts";
import { EventLink } from "../events/event-link.tsx";
import { Time } from "../time/time.tsx";
import { timeBetween } from "../time/words.ts";
import { SentMail } from "../ui/mail-view.tsx";
import { StatusBadge } from "../ui/status-badge.tsx";
import { ValueView } from "../ui/value-view.tsx";
import { fetchedInWords, pagesOfAttempts } from "./pages.ts";

export function StepDetails({ step }: { step: StepView }): ReactNode {
  const { id, input, output, error, attempts, started_at, moved_from, finished_at, fetched, items_omitted } = step;
  const pages = pagesOfAttempts(step);
  const sending = input === null ? undefined : findStepType(step.type)?.action?.describe(input as Json);
  const title = pages ? "Requests" : "Attempts";
  return (
    <Stack gap="sm" fz={13} style={{ overflowWrap: "anywhere" }}>
      <Group gap="4px 32px">
        <Part title="Entered">
          <Time at={started_at} relative="none" />
        </Part>
        {step.type === "wait" && step.status === "succeeded" && isObject(output) && (
          <Part title="Woken by">
            <EventLink id={String(output.id)}>{String(output.type)}</EventLink>
          </Part>
        )}
        {step.type === "sms" && sending && <Part title="Length">{sending.fields.length}</Part>}
        {fetched && <Part title="Fetched so far">{fetchedInWords(fetched)}</Part>}
        {moved_from && (
          <Part title="Wake time before it was moved">
            <Time at={moved_from} relative="none" />
          </Part>
        )}
        {finished_at && (
          <Part title="Left">
            <Time at={finished_at} relative="none" />, after {timeBetween(started_at, finished_at)}
          </Part>
        )}
      </Group>
      {error && (
        <Part title={`Error (${error.code})`}>
          {error.message}
          {step.reasons && (
            <Text inherit c="dimmed">
              {step.reasons.join(" ")}
            </Text>
          )}
        </Part>
      )}
      {step.links && (
        <Part title="Links">
          {step.links.map((link, index) => (
            <div key={linkInWords(link)}>
              link-{index + 1}: {linkInWords(link)}
            </div>
          ))}
          {step.answer && (
            <Box mt={4}>
              <EventLink id={step.answer.event_id}>{answerInWords(step.answer)}</EventLink>,{" "}
              <Time at={step.answer.at} relative="none" />
            </Box>
          )}
        </Part>
      )}
      {sending && <SentMail id={id} sending={sending} />}
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="sm">
        <Part title="Input">{input === null ? "None" : <ValueView label={`Input of ${id}`} value={input} />}</Part>
        <Part title="Output">
          {output !== null ? <ValueView label={`Output of ${id}`} value={output} /> : finished_at ? "None" : "None yet"}
          {items_omitted !== undefined && (
            <Text size="xs" c="dimmed" mt={4}>
              The list is long, so this leaves out its last {plural(items_omitted, "item")}. Later steps get them all.
            </Text>
          )}
        </Part>
      </SimpleGrid>
      {attempts.length > 0 && (
        <Part title={pages && attempts[0]?.number !== 1 ? "Latest requests" : title}>
          <Stack component="ol" gap={8} m={0} p={0} aria-label={`${title} of ${id}`}>
            {attempts.map((attempt, index) => (
              <Attempt key={attempt.number} {...attempt} page={pages?.[index]} />
            ))}
          </Stack>
        </Part>
      )}
    </Stack>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Box miw={0}>
      <Text size="xs" fw={550} c="dimmed" mb={3}>
        {title}
      </Text>
      {children}
    </Box>
  );
}

function Attempt({ page, ...attempt }: StepView["attempts"][number] & { page: number | undefined }): ReactNode {
  const { number, status, started_at, finished_at, error, is_outcome_unknown, redirects = [] } = attempt;
  return (
    <Box component="li" display="block">
      <Group gap="2px 10px">
        <b>{page === undefined ? `Attempt ${number}` : `Page ${formatCount(page)}`}</b>
        <StatusBadge status={status} />
        {is_outcome_unknown && <span>May have taken effect.</span>}
        <span>
          <Time at={started_at} relative="none" />
          {finished_at && `, took ${timeBetween(started_at, finished_at)}`}
        </span>
      </Group>
      {redirects.length > 0 && (
        <Text inherit c="dimmed" style={{ whiteSpace: "pre-line" }}>
          {redirects.map((hop) => `Redirected (${hop.status}) to ${hop.method} ${hop.url}`).join("\n")}
        </Text>
      )}
      {error && (
        <Text inherit c="dimmed">
          {error.message}
        </Text>
      )}
    </Box>
  );
}
