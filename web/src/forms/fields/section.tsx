import { Stack, Text } from "@mantine/core";
import { IconChevronRight } from "@tabler/icons-react";
import { type ReactNode, useEffect, useState } from "react";
import { formatPath, isWithin } from "../../../../src/core/problem.ts";
import classes from "./fields.module.css";
import { useScope } from "./form.tsx";

interface Props {
  title: string;
  /** What holds while it is left alone. */
  hint?: string;
  /** Its fields. It opens by itself if one is set or has a problem. */
  names: string[];
  children: ReactNode;
}

export function Section({ title, hint, names, children }: Props): ReactNode {
  const { fields, problems, path } = useScope();
  const paths = names.map((name) => formatPath([...path, name]));
  const hasProblem = problems.some((problem) => paths.some((each) => isWithin(problem.path, each)));
  const isSet = names.some((name) => fields[name] !== undefined);
  const [isOpen, setOpen] = useState(isSet);
  // A control elsewhere can fill in one of its fields.
  useEffect(() => {
    if (isSet) setOpen(true);
  }, [isSet]);
  return (
    <details
      className={classes.section}
      open={isOpen || hasProblem}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary className="mantine-focus-auto">
        <IconChevronRight size={16} aria-hidden />
        <Text span size="sm" fw={600} flex="none">
          {title}
        </Text>
        {!isOpen && (
          <Text span size="xs" c="dimmed" ml="auto" truncate>
            {isSet ? "Changed" : hint}
          </Text>
        )}
      </summary>
      <Stack gap="md" mt="sm">
        {children}
      </Stack>
    </details>
  );
}
