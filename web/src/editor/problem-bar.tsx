import { Text, UnstyledButton } from "@mantine/core";
import { IconChevronDown, IconChevronUp, IconCircleCheckFilled } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { isError } from "../../../src/core/problem.ts";
import classes from "./editor.module.css";
import { useEditing } from "./editor-context.ts";
import { countProblems, ProblemIcon, ProblemList } from "./problem-list.tsx";

export function ProblemBar({ note }: { note: string }): ReactNode {
  const { problems, showProblem } = useEditing();
  const [isOpen, setOpen] = useState(true);
  const Chevron = isOpen ? IconChevronDown : IconChevronUp;
  return (
    <div className={classes.problemBar}>
      <div className={classes.problemHead}>
        {problems.length === 0 ? (
          <span className={classes.count}>
            <IconCircleCheckFilled size={16} color="var(--mantine-color-green-5)" />
            No problems
          </span>
        ) : (
          <UnstyledButton className={classes.count} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            <ProblemIcon isGrave={problems.some(isError)} />
            {countProblems(problems)}
            <Chevron size={14} />
          </UnstyledButton>
        )}
        <Text size="xs" c="dimmed" truncate title={note}>
          {note}
        </Text>
      </div>
      {isOpen && problems.length > 0 && <ProblemList problems={problems} onShow={showProblem} />}
    </div>
  );
}
