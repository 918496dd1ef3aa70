import { Group, List, Text } from "@mantine/core";
import { type ReactNode, useMemo } from "react";
import type { Written } from "../../../src/core/automation/written.ts";
import { plural, shorten } from "../../../src/core/wording.ts";
import { differenceOf } from "../../../src/document/difference.ts";
import { changesInWords } from "./changes.ts";
import classes from "./difference.module.css";

const MOST_CHANGES = 6;
const LONGEST_CHANGE = 200;

interface DifferenceProps {
  /** Undefined if there was nothing before. */
  before: Written | undefined;
  after: Written;
  /** What is compared, as in "From version 2 to this draft". */
  caption: string;
  maxHeight?: string;
}

/** Two definitions, compared in words and line by line as YAML. */
export function Difference({ before, after, caption, maxHeight }: DifferenceProps): ReactNode {
  const lines = useMemo(() => differenceOf(before, after, ["", ""]).split("\n").slice(2, -1), [before, after]);
  const changes = useMemo(() => (before ? changesInWords(before.definition, after.definition) : []), [before, after]);
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  return (
    <div>
      <Group justify="space-between" gap="xs" mb={6}>
        <Text size="sm" fw={600}>
          {caption}
        </Text>
        <Text size="xs" c="dimmed">
          {lines.length === 0 ? "No difference" : `${plural(count("+"), "line")} added, ${count("-")} removed`}
        </Text>
      </Group>
      {changes.length > 0 && (
        <List size="sm" mb="xs" style={{ overflowWrap: "anywhere" }}>
          {changes.slice(0, MOST_CHANGES).map((change) => (
            <List.Item key={change}>{shorten(change, LONGEST_CHANGE)}</List.Item>
          ))}
          {changes.length > MOST_CHANGES && <List.Item>And {changes.length - MOST_CHANGES} more.</List.Item>}
        </List>
      )}
      {lines.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must be able to do that.
        <figure className={classes.frame} style={{ maxHeight }} tabIndex={0} aria-label={caption}>
          {lines.map(lineOf)}
        </figure>
      )}
    </div>
  );
}

function lineOf(line: string, place: number): ReactNode {
  const start = /^@@ \S+ \+(\d+)/.exec(line)?.[1];
  if (start !== undefined) {
    return (
      start !== "1" && (
        <div key={place} className={classes.gap}>
          From line {start}
        </div>
      )
    );
  }
  const Line = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span";
  return (
    <Line key={place} className={classes.line}>
      {line.slice(1)}
    </Line>
  );
}
