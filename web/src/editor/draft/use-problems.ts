import { useDebouncedValue } from "@mantine/hooks";
import { useCallback, useEffect, useMemo, useRef, useState } from "react";
import { checkAutomation } from "../../../../src/core/automation/check.ts";
import type { DayLists } from "../../../../src/core/days/day-lists.ts";
import type { JsonObject } from "../../../../src/core/json.ts";
import { errorAt, type Problem } from "../../../../src/core/problem.ts";
import { api } from "../../api/client.ts";
import { useDayLists } from "../../calendars/use-day-lists.ts";
import { problemOfPending } from "../../forms/fields/pending.ts";
import type { Draft } from "./draft.ts";
import { beyond, type Findings, stillStanding } from "./findings.ts";
import { stepsOf } from "./paths.ts";

/** A longer flow is checked at a pause in typing, not at every key. */
const MOST_STEPS_CHECKED_AT_ONCE = 40;
const TYPING_PAUSE_MS = 300;
const ASK_SERVER_AFTER_MS = 1200;

export interface Checking {
  problems: Problem[];
  /** The definition that they were found in, which can be a moment behind. */
  checked: JsonObject;
  /** Takes what the server said of a definition. */
  onChecked(definition: JsonObject, problems: Problem[]): void;
}

export function useProblems(name: string, { definition, pending }: Draft): Checking {
  const [atPause] = useDebouncedValue(definition, TYPING_PAUSE_MS);
  const checked = stepsOf(definition).length > MOST_STEPS_CHECKED_AT_ONCE ? atPause : definition;
  const { dayLists } = useDayLists(checked);
  const own = useMemo(() => problemsOf(name, checked, dayLists), [name, checked, dayLists]);

  const [servers, setServers] = useState<Findings>({ definition, problems: [] });
  const dayListsNow = useRef(dayLists);
  dayListsNow.current = dayLists;
  const onChecked = useCallback(
    (sent: JsonObject, found: Problem[]): void =>
      setServers({
        definition: sent,
        problems: found.length > 0 ? beyond(problemsOf(name, sent, dayListsNow.current), found) : [],
      }),
    [name],
  );
  // Only the server knows the workspace's secrets and connections.
  useEffect(() => {
    let isCurrent = true;
    const ask = async (): Promise<void> => {
      // Without an answer the browser's own findings stand, and saving asks again.
      const answer = await api.check({ automation: definition }).catch(() => undefined);
      if (answer && isCurrent) onChecked(definition, answer.problems);
    };
    const timer = setTimeout(ask, ASK_SERVER_AFTER_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [definition, onChecked]);

  const problems = useMemo(
    () => [...(pending ?? []).map(problemOfPending), ...own, ...beyond(own, stillStanding(servers, checked))],
    [pending, own, servers, checked],
  );
  return { problems, checked, onChecked };
}

function problemsOf(name: string, definition: JsonObject, dayLists: DayLists): Problem[] {
  const { problems } = checkAutomation(definition, Date.now(), undefined, dayLists);
  if (definition.name === name) return problems;
  const message = `The name must stay "${name}". To call the automation something else, give it a title.`;
  return [errorAt(["name"], "invalid_field", message), ...problems.filter(({ path }) => path !== "name")];
}
