import { Button, Text, UnstyledButton } from "@mantine/core";
import { IconAlertCircleFilled, IconAlertTriangleFilled } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import type { JsonObject } from "../../../src/core/json.ts";
import { isError, type Problem } from "../../../src/core/problem.ts";
import { plural } from "../../../src/core/wording.ts";
import type { Position } from "../../../src/document/read.ts";
import { isPending } from "../forms/fields/pending.ts";
import { placeOf, plainMessage } from "./draft/findings.ts";
import classes from "./editor.module.css";
import { useEditing } from "./editor-context.ts";
import { describePart } from "./parts.tsx";

const PAGE = 30;

/** As in "2 errors, 1 warning". */
export function countProblems(problems: Problem[]): string {
  const errors = problems.filter(isError).length;
  const warnings = problems.length - errors;
  const counts = [errors > 0 && plural(errors, "error"), warnings > 0 && plural(warnings, "warning")];
  return counts.filter(Boolean).join(", ") || "No problems";
}

export function ProblemIcon({ isGrave, size = 16 }: { isGrave: boolean; size?: number }): ReactNode {
  const Picture = isGrave ? IconAlertCircleFilled : IconAlertTriangleFilled;
  const color = isGrave ? "var(--mantine-color-error)" : "var(--mantine-color-yellow-5)";
  return <Picture size={size} color={color} role="img" aria-label={isGrave ? "Error" : "Warning"} />;
}

interface ProblemListProps {
  problems: Problem[];
  onShow(problem: Problem): void;
  isFramed?: boolean;
}

/** Errors first. Each leads to its field. */
export function ProblemList({ problems, onShow, isFramed }: ProblemListProps): ReactNode {
  const { definition, commands } = useEditing();
  const [shown, setShown] = useState(PAGE);
  const sorted = problems.toSorted((a, b) => Number(isError(b)) - Number(isError(a)));
  const row = (problem: Problem, place: number): ReactNode => (
    <li key={place}>
      <UnstyledButton className={classes.problem} onClick={() => onShow(problem)}>
        <ProblemIcon isGrave={isError(problem)} />
        <Text span inherit fw={600} truncate>
          {whereIs(problem, definition)}
        </Text>
        <span>{plainMessage(problem, definition)}</span>
      </UnstyledButton>
      {isPending(problem) && (
        <Button
          size="compact-xs"
          variant="default"
          flex="none"
          mx="sm"
          my={3}
          onClick={() => commands.setPending(problem.path, undefined)}
        >
          Discard what was typed
        </Button>
      )}
    </li>
  );
  return (
    <ul className={classes.problems} aria-label="Problems" data-framed={isFramed || undefined}>
      {sorted.slice(0, shown).map(row)}
      {sorted.length > shown && (
        <li>
          <Button variant="subtle" size="compact-sm" m={6} onClick={() => setShown(shown + 10 * PAGE)}>
            Show more ({sorted.length - shown} left)
          </Button>
        </li>
      )}
    </ul>
  );
}

function whereIs(problem: Problem & Partial<Position>, definition: JsonObject): string {
  if (problem.line !== undefined) return `Line ${problem.line}`;
  return problem.path === "steps" ? "Steps" : describePart(definition, placeOf(problem)).name;
}
