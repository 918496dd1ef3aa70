import { Box } from "@mantine/core";
import {
  IconArrowBigUpLines,
  IconBolt,
  IconChevronDown,
  IconDotsVertical,
  IconFlag,
  IconPoint,
  type TablerIcon,
} from "@tabler/icons-react";
import { memo, type ReactNode, useState } from "react";
import { upgradeInWords } from "../../../src/contract/words.ts";
import type { RunView, StepView } from "../../../src/core/run/view.ts";
import { plural } from "../../../src/core/wording.ts";
import { findStepKind } from "../forms/step-kinds.ts";
import { Time } from "../time/time.tsx";
import { timeBetween } from "../time/words.ts";
import { Panel } from "../ui/page.tsx";
import { STATUS_LOOKS, StatusBadge } from "../ui/status-badge.tsx";
import { CalledRuns } from "./called-runs.tsx";
import classes from "./run-path.module.css";
import { triggerInWords } from "./run-standing.tsx";
import { StepDetails } from "./step-details.tsx";
import { stepSummary } from "./step-summary.tsx";
import { type EarlierSteps, useEarlierSteps } from "./use-earlier-steps.ts";

export function RunPath({ run }: { run: RunView }): ReactNode {
  const { steps, status, accepted_at, finished_at } = run;
  const { label, color } = STATUS_LOOKS[status];
  const earlier = useEarlierSteps(run);
  const omitted = run.steps_omitted ?? 0;
  const entered = steps.length + omitted;
  const upgradesAfter = (count: number): ReactNode[] =>
    (run.upgrades ?? [])
      .filter(({ steps_entered }) => Math.max(steps_entered, omitted) === count)
      .map((upgrade) => (
        <Landmark
          key={upgrade.to}
          icon={IconArrowBigUpLines}
          color="blue"
          title={`Upgraded ${upgradeInWords(upgrade)}`}
          at={upgrade.at}
        />
      ));
  const how = triggerInWords(run);
  // An action that was too late can be entered again by way of `on_past`, and one that an upgrade changed is.
  const stepItem = (step: StepView): ReactNode => (
    <Step key={`${step.id} ${step.is_past} ${step.is_superseded && step.started_at}`} runId={run.id} step={step} />
  );
  return (
    <Panel title="Path" description={`${plural(entered, "step")} entered. Open one for its input and output.`}>
      <ol className={classes.path}>
        <Landmark
          icon={IconBolt}
          color="dusk"
          title={`Started ${how.charAt(0).toLowerCase()}${how.slice(1)}`}
          at={accepted_at}
        />
        {earlier.steps.map(stepItem)}
        {earlier.left > 0 && <Gap {...earlier} />}
        {upgradesAfter(omitted)}
        {steps.flatMap((step, index) => [stepItem(step), ...upgradesAfter(omitted + index + 1)])}
        {finished_at && (
          <Landmark
            icon={IconFlag}
            color={color}
            title={`${label} after ${timeBetween(accepted_at, finished_at)}`}
            at={finished_at}
          />
        )}
      </ol>
    </Panel>
  );
}

function Gap({ left, isLoading, error, loadMore }: EarlierSteps): ReactNode {
  return (
    <li className={classes.stop}>
      <button type="button" className={classes.head} aria-busy={isLoading} onClick={isLoading ? undefined : loadMore}>
        <Mark icon={IconDotsVertical} color="gray" />
        <span className={classes.words}>
          <b>{isLoading ? "Loading steps…" : "Show more steps"}</b>
          <span className={classes.summary}>
            {error?.message ?? `${plural(left, "step")} left out here, because the run is very large.`}
          </span>
        </span>
      </button>
    </li>
  );
}

interface MarkProps {
  icon: TablerIcon;
  color: string;
}

function Mark({ icon: Picture, color }: MarkProps): ReactNode {
  const style = { background: `var(--mantine-color-${color}-light)`, color: `var(--mantine-color-${color}-text)` };
  return (
    <span className={classes.mark} style={style}>
      <Picture size={16} />
    </span>
  );
}

function Landmark({ title, at, ...mark }: MarkProps & { title: string; at: string }): ReactNode {
  return (
    <li className={classes.stop}>
      <div className={classes.head}>
        <Mark {...mark} />
        <span className={classes.words}>
          <b>{title}</b>
          <span className={classes.summary}>
            <Time at={at} relative="none" />
          </span>
        </span>
      </div>
    </li>
  );
}

// A refresh keeps the objects of unchanged steps, so only those that moved on are drawn again.
const Step = memo(function Step({ runId, step }: { runId: string; step: StepView }): ReactNode {
  const [choice, setChoice] = useState<boolean>();
  const isOpen = choice ?? step.status !== "succeeded";
  const kind = findStepKind(step.type);
  return (
    <li className={classes.stop}>
      <button type="button" className={classes.head} aria-expanded={isOpen} onClick={() => setChoice(!isOpen)}>
        <Mark icon={kind?.icon ?? IconPoint} color={STATUS_LOOKS[step.status].color} />
        <span className={classes.words}>
          <b>{step.id}</b> <span className={classes.quiet}>{kind?.label ?? step.type}</span>
          <span className={classes.state}>
            {step.status !== "succeeded" && <StatusBadge status={step.status} />}
            <IconChevronDown size={16} className={classes.chevron} />
          </span>
          <span className={classes.summary}>{isOpen && step.error ? null : stepSummary(step)}</span>
        </span>
      </button>
      {step.children && (
        <Box className={classes.body} fz={13}>
          <CalledRuns parent={runId} step={step} counts={step.children} />
        </Box>
      )}
      {isOpen && (
        <div className={classes.body}>
          <StepDetails step={step} />
        </div>
      )}
    </li>
  );
});
