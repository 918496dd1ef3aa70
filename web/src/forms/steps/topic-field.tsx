import type { ReactNode } from "react";
import { NameField } from "../fields/plain-fields.tsx";
import { Section } from "../fields/section.tsx";
import { useTopicNames } from "../workspace-names.ts";

export function TopicField(): ReactNode {
  const known = useTopicNames();
  const description =
    known?.length === 0
      ? "There is no topic yet. An admin adds one in the settings."
      : "It is skipped if the recipient has opted out of the topic, or is over its cap. The text can then pick an unsubscribe link.";
  return (
    <Section title="Opt-outs and cap" hint="Always sent" names={["topic"]}>
      <NameField name="topic" label="Topic" description={description} known={known ?? []} />
    </Section>
  );
}
